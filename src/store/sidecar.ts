import { fstatSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import { OUTCOME_STATES, type Outcome } from '../outcome.js';
import { INDEX_STRIDE_BYTES, type LineIndex } from '../text/line-index.js';
import { type Provenance, SENSITIVITY_TIERS } from '../trust/provenance.js';
import { PART_SUFFIX, SIDECAR_SUFFIX } from './layout.js';
import { isOwnerAlive, type Owner } from './owner.js';
import { openForReading, openPrivate, withFile, writeFully } from './private-files.js';

const SIDECAR_FORMAT = { format: 'spill-output', version: 1 } as const;
const MAX_SIDECAR_BYTES = 64 * 1024 * 1024;

/** What is known of an output. It never holds the environment. */
export interface OutputRecord extends Outcome, Provenance {
  /** As a shell line. */
  command?: string;
  cwd?: string;
  startedAtMs: number;
  /** The process that wrote the output, or is writing it. */
  owner?: Owner;
  bytes?: number;
  lines?: number;
  lineIndex?: LineIndex;
  /** Sentences that every excerpt of the output repeats, such as what was dropped. */
  notes?: string[];
}

/** Creating the sidecar claims the output's name: it fails with EEXIST if the name is taken. */
export function createSidecar(outputPath: string, record: OutputRecord): void {
  writeNew(outputPath + SIDECAR_SUFFIX, record);
}

export function replaceSidecar(outputPath: string, record: OutputRecord): void {
  const path = outputPath + SIDECAR_SUFFIX;
  writeNew(path + PART_SUFFIX, record);
  renameSync(path + PART_SUFFIX, path);
}

function writeNew(path: string, record: OutputRecord): void {
  const json = Buffer.from(`${JSON.stringify({ ...SIDECAR_FORMAT, ...record })}\n`);
  withFile(openPrivate(path, 'exclusive'), (fd) => {
    try {
      writeFully(fd, json, 0);
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
  });
}

/** Undefined if the sidecar is missing, corrupt or not spill's. A dead owner's output reads as interrupted. */
export function readSidecar(outputPath: string): OutputRecord | undefined {
  return bestEffort(() =>
    withFile(openForReading(outputPath + SIDECAR_SUFFIX), (fd) => {
      const stats = fstatSync(fd);
      if (!stats.isFile() || stats.size > MAX_SIDECAR_BYTES) return undefined;
      const record = parseSidecar(readFileSync(fd, 'utf8'));
      if (record?.state !== 'running' || (record.owner && isOwnerAlive(record.owner, stats.mtimeMs)))
        return record;
      return { ...record, state: 'interrupted' as const };
    }),
  );
}

type Check = (value: unknown) => boolean;
const isText: Check = (value) => typeof value === 'string';
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
const oneOf =
  (choices: readonly unknown[]): Check =>
  (value) =>
    choices.includes(value);
const matching =
  (pattern: RegExp): Check =>
  (value) =>
    typeof value === 'string' && pattern.test(value);
const shaped =
  (checks: Record<string, Check>): Check =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(checks).every(([key, check]) => check((value as Record<string, unknown>)[key]));

const isSidecar = shaped({
  format: oneOf([SIDECAR_FORMAT.format]),
  version: oneOf([SIDECAR_FORMAT.version]),
  state: oneOf(OUTCOME_STATES),
  exitCode: (value) => value === null || Number.isSafeInteger(value),
  signal: optional(matching(/^SIG[A-Z0-9]{1,12}$/)),
  durationMs: optional(isCount),
  command: optional(isText),
  cwd: optional(isText),
  startedAtMs: isCount,
  owner: optional(shaped({ pid: (pid) => isCount(pid) && pid !== 0, scope: isText })),
  bytes: optional(isCount),
  lines: optional(isCount),
  lineIndex: optional(listOf((count) => isCount(count) && (count as number) <= INDEX_STRIDE_BYTES)),
  notes: optional(listOf(isText)),
  producerTrustClass: optional(isText),
  sensitivity: optional(oneOf(SENSITIVITY_TIERS)),
  imperativePatternsPresent: optional(oneOf([true, false])),
  imperativeFindings: optional(listOf(shaped({ line: isCount, kind: matching(/^[a-z ]{1,40}$/) }))),
});

function parseSidecar(json: string): OutputRecord | undefined {
  const value: unknown = bestEffort(() => JSON.parse(json));
  return isSidecar(value) ? (value as OutputRecord) : undefined;
}
