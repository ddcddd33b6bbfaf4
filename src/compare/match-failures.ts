import { detailsOf } from '../failures/details.js';
import type { ExplainedFailure, Findings } from '../failures/failure.js';
import { formatCount } from '../text/format.js';
import { hashOf } from '../text/hash.js';
import { readBytes } from '../text/source.js';
import { stableText } from '../text/stable-text.js';
import type { View } from '../text/view.js';

/** One run's side of a comparison. */
export interface JudgedRun {
  view: View;
  findings: Findings;
}

interface Pair {
  newer: ExplainedFailure;
  older: ExplainedFailure;
}

export interface FailureChanges {
  new: ExplainedFailure[];
  /** The same test, with another message or value. */
  changed: Pair[];
  gone: ExplainedFailure[];
  still: ExplainedFailure[];
}

const COMPARED_DETAILS = 6;
const MAX_EXACT_BYTES = 16 * 1024;
/** `Received: 7`, `left: 90`, and a diff's rows with or without pytest's margin. */
const HOLDS_VALUE = /\b(?:expected|actual|received|left|right|got|want)\b|^(?:E| )\s*[-+] |^[-+]/i;

type KeyOf = (failure: ExplainedFailure, view: View) => string | undefined;

/** Reports repeat their messages and files, and finding a stable text is slow. */
function remembered(): (text: string | null) => string {
  const known = new Map<string | null, string>();
  return (text) => known.get(text) ?? (known.set(text, stableText(text ?? '', true)).get(text) as string);
}

function exactKey({ name, file, line, message, first, last, evidence }: ExplainedFailure, view: View) {
  const fields = `${line}\n${name}\n${file}\n${message}`;
  if (first === last) return fields;
  const [{ start }, { end }] = [view.span(first), view.span(last)];
  if (end - start > MAX_EXACT_BYTES || evidence.details.some((at) => at < first || at > last))
    return undefined;
  return `${fields}\n${hashOf(readBytes(view.source, start, end).toString('latin1'))}`;
}

/** Pairs the failures of two runs, in whatever order they came: the surest matches first. */
export function matchFailures(newer: JudgedRun, older: JudgedRun): FailureChanges {
  const stable = remembered();
  const whole: KeyOf = (failure, view) => {
    const details = failure.last > failure.first ? detailsOf(failure, view, COMPARED_DETAILS) : [];
    // A test has its name, and only its values matter. A compiler says the same of many places, so the source tells them apart.
    const compared = details.flatMap(({ text }) =>
      failure.name === null || HOLDS_VALUE.test(text) ? stable(text) : [],
    );
    return [failure.name, stable(failure.file), stable(failure.message), ...compared].join('\n');
  };
  let left = { newer: newer.findings.failures, older: older.findings.failures };
  const pairOff = (keyOf: KeyOf): Pair[] => {
    const waiting = new Map<string | undefined, ExplainedFailure[]>();
    for (const failure of left.newer.length > 0 ? left.older.toReversed() : []) {
      const key = keyOf(failure, older.view);
      if (key !== undefined && !waiting.get(key)?.push(failure)) waiting.set(key, [failure]);
    }
    const pairs = left.newer.flatMap((failure) => {
      const match = waiting.size > 0 && waiting.get(keyOf(failure, newer.view))?.pop();
      return match ? { newer: failure, older: match } : [];
    });
    const paired = new Set(pairs.flatMap((pair) => [pair.newer, pair.older]));
    const unpaired = (failure: ExplainedFailure) => !paired.has(failure);
    left = { newer: left.newer.filter(unpaired), older: left.older.filter(unpaired) };
    return pairs;
  };

  // Most failures of a long list are told in the very same bytes, which is quick to see.
  const identical = pairOff(exactKey);
  // Of errors that read the same, those that have not moved are the ones that stayed.
  const unmoved = pairOff((failure, view) => `${failure.line}\n${whole(failure, view)}`);
  const still = [...identical, ...unmoved, ...pairOff(whole)]
    .map((pair) => pair.newer)
    .sort((a, b) => a.first - b.first);
  const changed = [
    ...pairOff(({ name, file }) => (name === null ? undefined : `${name}\n${stable(file)}`)),
    ...pairOff(({ name }) => name ?? undefined),
  ];
  return { new: left.newer, changed, gone: left.older, still };
}

/** For example `1 new, 1 gone, 2 still there`. */
export function describeChanges(changes: FailureChanges): string {
  const count = (group: keyof FailureChanges) => formatCount(changes[group].length);
  const changed = changes.changed.length > 0 ? `${count('changed')} changed, ` : '';
  return `${count('new')} new, ${changed}${count('gone')} gone, ${count('still')} still there`;
}

/** A run that failed with no whole report may have stopped before it reached a failure, which would then seem gone. */
export function mayLackFailures(
  { failures, failureCount, isPartial }: Findings,
  hasFailed: boolean,
): boolean {
  if (isPartial) return true;
  return failureCount === null && (failures.length > 0 ? failures.some(({ format }) => format) : hasFailed);
}
