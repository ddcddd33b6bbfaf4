import { cleanText } from '../../text/clean.js';
import { fingerprint } from '../../text/fingerprint.js';
import type { Lanes } from '../../text/lanes.js';
import type { Span } from '../../text/long-line.js';
import { type Block, type ByteSource, LF, lineBlocks } from '../../text/source.js';
import { kindOf } from '../kind.js';
import { alarmOf } from './alarm.js';
import { ALARMING_STEMS, declaresFailure, traitsOf } from './signals.js';

/** The alarming lines of one kind, in a stretch of output that is too long to read line by line. */
export interface AlarmingLines {
  traits: number;
  count: number;
  /** How many earlier kinds were found by the same stem in the same surroundings. */
  rank: number;
  /** A byte in each of the first few. */
  offsets: number[];
}

export interface SearchResult {
  /** In order of first appearance. */
  byKind: Map<string, AlarmingLines>;
  /** False if there were so many errors that some went uncounted. */
  countedAll: boolean;
}

const MIN_ALARM = 0.25;
const MAX_LINE_BYTES = 1024;
/**
 * Each stem, with the punctuation round it, has a ration of work, so a flood of `ERROR [` costs little and cannot
 * hide one `panic:`. Judging a new line costs far more than recognising a repeat.
 */
const RATION = 400_000;
const RATION_SLOTS = 1024;
const ERROR_PRICE = { repeated: 1, judged: 200 };
const OTHER_PRICE = { repeated: 200, judged: 4000 };
const MAX_JUDGED_LINES = 12_000;

/** Enough to list the files of a flood. */
export const OFFSETS_PER_KIND = 500;

/** Looks for alarming lines in some stretches of an output, with one ration for them all. */
export function searchSpans(source: ByteSource, spans: Span[], lanes: Lanes): SearchResult {
  const byKind = new Map<string, AlarmingLines>();
  const byFingerprint = new Map<number, AlarmingLines | null>();
  const spent = new Int32Array(RATION_SLOTS);
  const kindsBySlot = new Int32Array(RATION_SLOTS);
  let countedAll = true;

  for (const { bytes, offset } of blocksOf(source, spans)) {
    let lineEnd = -1;
    for (const at of ALARMING_STEMS.find(bytes)) {
      if (at < lineEnd) continue;
      const slot = surroundingsOf(bytes, at) & (RATION_SLOTS - 1);
      if ((spent[slot] as number) > RATION) continue;
      const lineStart = startOfLine(bytes, at + 1);
      lineEnd = endOfLine(bytes, at + 1);

      const print = fingerprint(bytes, lineStart);
      let alike = byFingerprint.get(print);
      const isNew = alike === undefined;
      if (isNew && byFingerprint.size >= MAX_JUDGED_LINES && spent[slot] !== 0) {
        countedAll = false;
        spent[slot] = RATION + 1;
        continue;
      }
      if (isNew) {
        const raw = bytes.subarray(lineStart, Math.min(lineEnd, lineStart + MAX_LINE_BYTES));
        alike = judge(raw, lanes, byKind, () => (kindsBySlot[slot] as number)++);
        byFingerprint.set(print, alike);
      }
      if (alike && alike.count++ < OFFSETS_PER_KIND) alike.offsets.push(offset + lineStart);

      const isError = declaresFailure(alike?.traits ?? 0);
      const price = isError ? ERROR_PRICE : OTHER_PRICE;
      (spent[slot] as number) += isNew ? price.judged : price.repeated;
      if (isError && (spent[slot] as number) > RATION) countedAll = false;
    }
  }
  return { byKind, countedAll };
}

function* blocksOf(source: ByteSource, spans: Span[]): Generator<Block> {
  for (const { start, end } of spans) yield* lineBlocks(source, start, end);
}

function judge(
  raw: Buffer,
  lanes: Lanes,
  byKind: Map<string, AlarmingLines>,
  nextRank: () => number,
): AlarmingLines | null {
  const text = lanes.strip(cleanText(raw).trimEnd());
  const traits = traitsOf(text, raw.toString('latin1'));
  if (alarmOf(traits) < MIN_ALARM) return null;
  const kind = kindOf(text);
  if (!byKind.has(kind)) byKind.set(kind, { traits, count: 0, rank: nextRank(), offsets: [] });
  return byKind.get(kind) as AlarmingLines;
}

/** A hash of the bytes round a stem. It tells `"error":null` from `"error":"x"`, and `ERROR [` from `an error in`, but not one word from the next. */
function surroundingsOf(bytes: Buffer, at: number): number {
  let hash = (bytes[at] as number) + 256 * (bytes[at + 2] as number);
  const end = Math.min(bytes.length, at + 8);
  for (let near = Math.max(0, at - 1); near < end; near++) {
    const byte = bytes[near] as number;
    const look = byte > 0x40 ? byte >> 5 : byte >= 0x30 && byte <= 0x39 ? 0x30 : byte;
    hash = (Math.imul(hash, 31) + look) | 0;
  }
  return hash ^ (hash >>> 10) ^ (hash >>> 20);
}

function startOfLine(bytes: Buffer, within: number): number {
  const lowest = Math.max(0, within - MAX_LINE_BYTES / 2);
  let start = within;
  while (start > lowest && bytes[start - 1] !== LF) start--;
  return start;
}

function endOfLine(bytes: Buffer, within: number): number {
  let end = within;
  while (end < bytes.length && bytes[end] !== LF) end++;
  return end;
}
