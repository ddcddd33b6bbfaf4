import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bestEffort } from '../errors.js';
import { checkId } from '../ids.js';
import {
  type ProducerSource,
  type Provenance,
  SENSITIVITY_TIERS,
  type SensitivityTier,
  type TrustClass,
} from '../trust/provenance.js';
import { budgetForContext, DEFAULT_BUDGET_TOKENS, MAX_BUDGET_TOKENS, MIN_BUDGET_TOKENS } from './budget.js';
import { invalidOption, parseCount, parseDuration, parseSize, type Quantity } from './quantities.js';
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

const DEFAULT_MAX_FILE_BYTES = 2 * 1024 ** 3;
export const MIN_MAX_FILE_BYTES = 1024;
const DEFAULT_TTL_MS = 7 * 24 * 60 * 60 * 1000;

type Setting = Exclude<keyof Options, 'env' | 'cwd' | 'source' | 'program' | 'scanBudgetMs'>;

const words = (key: string) => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** `maxFile` → `SPILL_MAX_FILE` */
export function variableName(key: string): string {
  return `SPILL_${words(key).replaceAll('-', '_').toUpperCase()}`;
}

/** Checks every value, so that a mistake is reported before anything runs. */
export function resolveSettings(options: Options = {}): Settings {
  const env = options.env ?? process.env;
  // A command can still run in a folder that has been deleted.
  const cwd = options.cwd ? resolve(options.cwd) : (bestEffort(() => process.cwd()) ?? '.');
  const setting = <T>(key: Setting, parse: (name: string, value: Quantity) => T): T | undefined => {
    const given = options[key];
    if (given !== undefined) return parse(`--${words(key)}`, given);
    const inherited = key === 'call' ? undefined : env[variableName(key)];
    return inherited ? parse(variableName(key), inherited) : undefined;
  };

  const budget = setting('budget', (name, value) =>
    parseCount(name, value, MIN_BUDGET_TOKENS, MAX_BUDGET_TOKENS),
  );
  const contextBudget = setting('context', (name, value) => budgetForContext(parseCount(name, value, 0)));
  const contextWins = options.budget === undefined && options.context !== undefined;
  const budgetTokens = (contextWins ? contextBudget : (budget ?? contextBudget)) ?? DEFAULT_BUDGET_TOKENS;
  const defaultRoot = join(tmpdir(), `spill-${process.getuid?.() ?? 'user'}`);
  const root = setting('dir', parseFolder) ?? defaultRoot;

  return {
    budgetTokens,
    thresholdTokens:
      setting('threshold', (name, value) => parseCount(name, value, 0, MAX_BUDGET_TOKENS)) ?? budgetTokens,
    headPercent: setting('head', (name, value) => parseCount(name, String(value).replace(/%$/, ''), 0, 100)),
    root,
    rootIsDefault: root === defaultRoot,
    rootIsAmbient: root === (env.SPILL_DIR || defaultRoot),
    session: setting('session', checkId) ?? defaultSession(env, cwd),
    call: setting('call', checkId),
    timeoutMs: setting('timeout', parseDuration) || undefined,
    maxFileBytes:
      setting('maxFile', (name, value) => parseSize(name, value, MIN_MAX_FILE_BYTES)) ??
      DEFAULT_MAX_FILE_BYTES,
    maxStoreBytes: setting('maxStore', parseSize),
    ttlMs: setting('ttl', parseDuration) ?? DEFAULT_TTL_MS,
    provenance: {
      producerTrustClass: setting('trust', (_, value) => String(value)) ?? 'first-party-user-defined',
      source: options.source,
      sensitivity: setting('sensitivity', parseTier),
    },
    scanBudgetMs:
      options.scanBudgetMs === undefined ? undefined : parseDuration('scanBudgetMs', options.scanBudgetMs),
    program: options.program ?? 'spill',
    env,
    cwd,
  };
}

function parseFolder(name: string, value: Quantity): string {
  if (typeof value === 'string' && /^[^\0-\x1f]+$/.test(value)) return resolve(value);
  throw invalidOption(name, 'the path of a folder', value, 'Leave it out to use the default store.');
}

export function parseTier(name: string, value: unknown): SensitivityTier {
  const tier = SENSITIVITY_TIERS.find((known) => known === value);
  if (tier) return tier;
  throw invalidOption(name, 'a tier', value, `Use ${SENSITIVITY_TIERS.join(', ')}.`);
}

/** An on-or-off variable such as `SPILL_TEE`. An empty one is unset. */
export function readSwitch(key: string, env = process.env): boolean {
  const value = env[variableName(key)] ?? '';
  if (/^(?:1|true|yes|on)$/i.test(value)) return true;
  if (/^(?:0|false|no|off|)$/i.test(value)) return false;
  throw invalidOption(variableName(key), '1 or 0', value, 'Unset it to turn it off.');
}
