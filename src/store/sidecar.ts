import { fstatSync, readFileSync, rmSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import { OUTCOME_STATES, type Outcome } from '../outcome.js';
import { INDEX_STRIDE_BYTES, type LineIndex } from '../text/line-index.js';
import { type Provenance, SENSITIVITY_TIERS } from '../trust/provenance.js';
import type { SecretSpan } from '../trust/secrets/mask.js';
import { countsUpTo, isCount, isText, listOf, matching, oneOf, optional, shaped } from './json-checks.js';
import { PART_SUFFIX, SIDECAR_SUFFIX } from './layout.js';
import { isOwnerAlive, type Owner } from './owner.js';
import { openForReading, openPrivate, renameIfFree, withFile, writeFully } from './private-files.js';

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
  /** In the owner's scope. */
  commandPid?: number;
  bytes?: number;
  lines?: number;
  lineIndex?: LineIndex;
  /** For an output that passed its cap: the line that stands for its dropped middle. Later lines were rewritten at its end. */
  cutAtLine?: number;
  /** Sentences that every excerpt of the output repeats, such as what was dropped. */
  notes?: string[];
  /** The stretches that came on stderr, `end` exclusive. Absent if the streams were one, or changed over often. */
  stderrRanges?: [start: number, end: number][];
  /** One place for each secret that only the recorder could recognise. Absent if it did not look. */
  secrets?: SecretSpan[];
  /** Keys of a caller's own. They come back from a file unchecked, so whoever reads one checks its form. */
  extras?: Record<string, unknown>;
}

/** Creating the sidecar claims the output's name: it fails with EEXIST if the name is taken. */
export function createSidecar(outputPath: string, record: OutputRecord): void {
  writeNew(outputPath + SIDECAR_SUFFIX, record);
}

export function replaceSidecar(outputPath: string, record: OutputRecord): void {
  const path = outputPath + SIDECAR_SUFFIX;
  writeNew(path + PART_SUFFIX, record);
  if (renameIfFree(path + PART_SUFFIX, path)) return;
  rmSync(path + PART_SUFFIX, { force: true });
  // One write that covers the old text, so that a reader is unlikely to see a mixture.
  withFile(openPrivate(path, 'overwrite'), (fd) =>
    writeFully(fd, Buffer.from(sidecarText(record).padEnd(fstatSync(fd).size)), 0),
  );
}

function sidecarText(record: OutputRecord): string {
  return `${JSON.stringify({ ...SIDECAR_FORMAT, ...record })}\n`;
}

function writeNew(path: string, record: OutputRecord): void {
  const json = Buffer.from(sidecarText(record));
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
  const { record, modifiedAtMs = 0 } = readAsWritten(outputPath) ?? {};
  if (record?.state !== 'running' || (record.owner && isOwnerAlive(record.owner, modifiedAtMs)))
    return record;
  // The owner may have finished the run and exited since the first look.
  const last = readAsWritten(outputPath)?.record;
  return last?.state === 'running' ? { ...last, state: 'interrupted' } : last;
}

function readAsWritten(outputPath: string): { record?: OutputRecord; modifiedAtMs: number } | undefined {
  return bestEffort(() =>
    withFile(openForReading(outputPath + SIDECAR_SUFFIX), (fd) => {
      const stats = fstatSync(fd);
      if (!stats.isFile() || stats.size > MAX_SIDECAR_BYTES) return undefined;
      return { record: parseSidecar(readFileSync(fd, 'utf8')), modifiedAtMs: stats.mtimeMs };
    }),
  );
}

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
  commandPid: optional(isCount),
  bytes: optional(isCount),
  lines: optional(isCount),
  lineIndex: optional(countsUpTo(INDEX_STRIDE_BYTES)),
  cutAtLine: optional(isCount),
  notes: optional(listOf(isText)),
  stderrRanges: optional(listOf(shaped({ length: oneOf([2]), 0: isCount, 1: isCount }))),
  secrets: optional(listOf(shaped({ name: matching(/^[\w$ -]{1,90}$/), start: isCount, end: isCount }))),
  extras: optional(shaped({})),
  producerTrustClass: optional(isText),
  sensitivity: optional(oneOf(SENSITIVITY_TIERS)),
  imperativePatternsPresent: optional(oneOf([true, false])),
  imperativeFindings: optional(listOf(shaped({ line: isCount, kind: matching(/^[a-z ]{1,40}$/) }))),
});

function parseSidecar(json: string): OutputRecord | undefined {
  const value: unknown = bestEffort(() => JSON.parse(json));
  return isSidecar(value) ? (value as OutputRecord) : undefined;
}
