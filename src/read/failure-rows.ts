import type { Failure } from '../failures/failure.js';
import { oneLine } from '../text/format.js';

const NAME_LENGTH = 200;
const MESSAGE_LENGTH = 200;

export function placeOf({ file, line }: Failure): string | undefined {
  return file === null ? undefined : oneLine(line === null ? file : `${file}:${line}`);
}

export function messageOf({ message }: Failure): string {
  return oneLine(message ?? '', MESSAGE_LENGTH);
}

/** What tells a failure from the others: `rounds the tax (tax.test.js:12)`, or for a compiler error its place. */
export function labelOf(failure: Failure): string {
  const place = placeOf(failure);
  if (failure.name === null) return place ?? '';
  const name = oneLine(failure.name, NAME_LENGTH);
  // pytest's and vitest's names start with the file.
  if (failure.file === null || !name.startsWith(failure.file)) return place ? `${name} (${place})` : name;
  return failure.line === null ? name : `${name} (line ${failure.line})`;
}

/** The label, and the message unless the row above has given it. */
export function describeFailure(failure: Failure, above?: Failure): string {
  const label = labelOf(failure);
  const isRepeat = label !== '' && failure.message === above?.message;
  return [label, isRepeat ? '' : messageOf(failure)].filter(Boolean).join(': ');
}

/** Commonest kind first, and within a kind in the order of the output. */
export function byKind<Item extends Failure>(failures: readonly Item[]): Item[] {
  return failures.toSorted((a, b) => a.kind - b.kind || a.first - b.first);
}

export function kindSizes(failures: readonly Failure[]): Map<number, number> {
  const sizes = new Map<number, number>();
  for (const { kind } of failures) sizes.set(kind, (sizes.get(kind) ?? 0) + 1);
  return sizes;
}
