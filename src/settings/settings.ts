// Settings are the options, variables and defaults of one call, checked and merged.
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bestEffort } from '../errors.js';
import type { ProducerSource, Provenance, SensitivityTier, TrustClass } from '../trust/provenance.js';
import { budgetForContext } from './budget.js';
import { OPTIONS, type OptionDefinition, type OptionKey, variableName } from './options.js';
import { invalidOption, parseDuration, type Quantity } from './quantities.js';
import { defaultSession } from './session.js';

/** Each option falls back to its `SPILL_*` variable, then to its default. */
export interface Options {
  /** The most tokens that a reply takes, spill's own lines included. Default 2,000. */
  budget?: Quantity;
  /** The conversation's size in tokens; the budget becomes a quarter of it. `budget` wins. */
  context?: Quantity;
  /** Output up to this many tokens passes through. Default: the budget. */
  threshold?: Quantity;
  /** Forces a plain split, with this percentage for the head. */
  head?: Quantity;
  /** The store. Default `<tmp>/spill-<uid>`. */
  dir?: string;
  session?: string;
  /** The output's id. Default: short and random. */
  call?: string;
  /** Milliseconds, or text with a unit. */
  timeout?: Quantity;
  /** The cap on one saved output, in bytes. Default 2GB. */
  maxFile?: Quantity;
  /** What automatic sweeps keep, in bytes. Default 8GB, or 10% of the filesystem if that is less. */
  maxStore?: Quantity;
  /** How long automatic sweeps keep an idle session. Default 7 days. */
  ttl?: Quantity;
  trust?: TrustClass;
  sensitivity?: SensitivityTier;
  source?: ProducerSource;
  /** The time allowed for the scan for instructions. Default 250. */
  scanBudgetMs?: number;
  /** The shell words that start spill in the hints of a reply. Default `spill`. */
  program?: string;
  /** Default: this process's. A command runs with them, and the `SPILL_*` variables are read from them. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface Settings {
  budgetTokens: number;
  /** For a host whose limit is in bytes: replaces four for each token. */
  budgetBytes?: number;
  thresholdTokens: number;
  headPercent?: number;
  root: string;
  /** The default root is in a shared folder, so it is checked more strictly. */
  rootIsDefault: boolean;
  /** False when a later `spill read` would look in another store, so that hints must give a path. */
  rootIsAmbient: boolean;
  session: string;
  call?: string;
  timeoutMs?: number;
  maxFileBytes: number;
  /** Unset means the default, which depends on the filesystem. */
  maxStoreBytes?: number;
  ttlMs: number;
  provenance: Provenance;
  scanBudgetMs?: number;
  program: string;
  env: NodeJS.ProcessEnv;
  cwd: string;
}

type Table = typeof OPTIONS;
type SettingKey = OptionKey & keyof Options;
type Value<Key extends SettingKey> =
  ReturnType<Table[Key]['parse']> | (Table[Key] extends { default: Quantity } ? never : undefined);

/** Checks every value, so that a mistake is reported before anything runs. */
export function resolveSettings(options: Options = {}): Settings {
  const env = options.env ?? process.env;
  // A command can still run in a folder that has been deleted.
  const cwd = options.cwd ? resolve(options.cwd) : (bestEffort(() => process.cwd()) ?? '.');
  const setting = <Key extends SettingKey>(key: Key): Value<Key> => {
    const { parse, hasVariable, default: fallback }: OptionDefinition = OPTIONS[key];
    const inherited = options[key] === undefined && hasVariable && env[variableName(key)];
    if (inherited) return parse?.(variableName(key), inherited) as Value<Key>;
    return (options[key] === undefined ? fallback : parse?.(key, options[key])) as Value<Key>;
  };

  const [budget, context] = [setting('budget'), setting('context')];
  // An option wins over a variable, and between equals the budget wins.
  const budgetWins = options.budget !== undefined || (options.context === undefined && env.SPILL_BUDGET);
  const budgetTokens = budgetWins || context === undefined ? budget : budgetForContext(context);
  const defaultRoot = join(tmpdir(), `spill-${process.getuid?.() ?? 'user'}`);
  const root = setting('dir') ?? defaultRoot;

  return {
    budgetTokens,
    thresholdTokens: setting('threshold') ?? budgetTokens,
    headPercent: setting('head'),
    root,
    rootIsDefault: root === defaultRoot,
    rootIsAmbient: root === (env.SPILL_DIR || defaultRoot),
    session: setting('session') ?? defaultSession(env, cwd),
    call: setting('call'),
    timeoutMs: setting('timeout') || undefined,
    maxFileBytes: setting('maxFile'),
    maxStoreBytes: setting('maxStore'),
    ttlMs: setting('ttl'),
    provenance: {
      producerTrustClass: setting('trust'),
      source: options.source,
      sensitivity: setting('sensitivity'),
    },
    scanBudgetMs:
      options.scanBudgetMs === undefined ? undefined : parseDuration('scanBudgetMs', options.scanBudgetMs),
    program: options.program ?? 'spill',
    env,
    cwd,
  };
}

/** An on-or-off variable such as `SPILL_TEE`. An empty one is unset. */
export function readSwitch(key: OptionKey, env = process.env): boolean {
  const value = env[variableName(key)] ?? '';
  if (['1', 'true', 'yes', 'on'].includes(value.toLowerCase())) return true;
  if (['0', 'false', 'no', 'off', ''].includes(value.toLowerCase())) return false;
  throw invalidOption(variableName(key), '1 or 0', value, 'Unset it to turn it off.');
}
