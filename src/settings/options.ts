// The table of options that several commands share. Parsing, defaults, variables, `--help` and the reference
// page all read it. A row's key is the library's name: `maxFile` is also `--max-file` and `SPILL_MAX_FILE`.
import { resolve } from 'node:path';
import { checkId } from '../ids.js';
import { SENSITIVITY_TIERS, type SensitivityTier } from '../trust/provenance.js';
import { DEFAULT_BUDGET_TOKENS, MAX_BUDGET_TOKENS, MIN_BUDGET_TOKENS } from './budget.js';
import { invalidOption, parseCount, parseDuration, parseSize, type Quantity } from './quantities.js';

export interface OptionDefinition {
  description: string;
  /** What its value is called in `--help`. Without one, the option is a switch. */
  value?: string;
  /** The letter of its short flag. */
  short?: string;
  /** Checks a value. `name` is how the value was given, for the error. */
  parse?(name: string, value: Quantity): unknown;
  /** As `parse` would give it. */
  default?: Quantity;
  /** As it would be typed, or in words if it depends on something else. */
  defaultText?: string;
  hasVariable?: boolean;
  /** The heading that it stands under in `--help`. */
  group?: string;
  /** Each use adds to a list. */
  repeats?: boolean;
  /** Accepted, and not advertised. */
  hidden?: boolean;
}

export const MIN_MAX_FILE_BYTES = 1024;

export const OPTIONS = {
  budget: {
    value: 'tokens',
    description: "most that is printed, spill's own lines included",
    parse: (name, value) => parseCount(name, value, MIN_BUDGET_TOKENS, MAX_BUDGET_TOKENS),
    default: DEFAULT_BUDGET_TOKENS,
    hasVariable: true,
  },
  context: {
    value: 'tokens',
    description: "the conversation's size; the budget is 25% of it, at least 2000",
    parse: (name, value) => parseCount(name, value, 0),
    hasVariable: true,
  },
  threshold: {
    value: 'tokens',
    description: 'output up to this size passes through',
    parse: (name, value) => parseCount(name, value, 0, MAX_BUDGET_TOKENS),
    defaultText: 'the budget',
    hasVariable: true,
  },
  head: {
    value: 'percent',
    description: 'force a plain head and tail split',
    parse: (name, value) => parseCount(name, String(value).replace(/%$/, ''), 0, 100),
    hasVariable: true,
  },
  timeout: {
    value: 'duration',
    description: 'end the command and its descendants after this long, with status 124',
    parse: parseDuration,
    hasVariable: true,
  },
  dir: {
    value: 'path',
    description: 'the store',
    parse: parseFolder,
    defaultText: '<tmp>/spill-<uid>',
    hasVariable: true,
  },
  session: {
    value: 'id',
    description: 'the folder in the store',
    parse: checkId,
    defaultText: "the harness's or CI's id, else one per project",
    hasVariable: true,
  },
  call: { value: 'id', description: "the output's id", parse: checkId, defaultText: 'short and random' },
  maxFile: {
    value: 'size',
    description: 'cap on one saved output; also at most half the quota and half the free space',
    parse: (name, value) => parseSize(name, value, MIN_MAX_FILE_BYTES),
    default: 2 * 1024 ** 3,
    defaultText: '2GB',
    hasVariable: true,
  },
  trust: {
    value: 'class',
    description: "the producer's trust class; untrusted output is printed in an envelope",
    parse: (_name, value) => String(value),
    default: 'first-party-user-defined',
    hasVariable: true,
  },
  sensitivity: {
    value: 'tier',
    description: 'public, internal or secret; secret output is never saved',
    parse: parseTier,
    hasVariable: true,
  },
  json: { description: 'print the result as JSON' },
  tee: { description: 'also stream the output live', hasVariable: true },
  quiet: { description: 'no notices while running', hasVariable: true },
  // No command has a flag for these.
  disable: { description: '1 runs the command with nothing captured', hasVariable: true },
  maxStore: {
    description: "the store's quota",
    parse: parseSize,
    defaultText: '8GB, or 10% of the filesystem if that is less',
    hasVariable: true,
  },
  ttl: {
    description: 'how long an idle session is kept',
    parse: parseDuration,
    default: 7 * 24 * 60 * 60 * 1000,
    defaultText: '7d',
    hasVariable: true,
  },
} as const satisfies Record<string, OptionDefinition>;

export type OptionKey = keyof typeof OPTIONS;

/** `maxFile` → `--max-file` */
export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** `maxFile` → `SPILL_MAX_FILE` */
export function variableName(key: string): string {
  return `SPILL_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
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
