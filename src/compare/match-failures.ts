import type { Failure } from '../failures/general/general-reader.js';

export interface FailureChanges {
  new: Failure[];
  /** The same test or place, with another message or value. */
  changed: { newer: Failure; older: Failure }[];
  gone: Failure[];
  still: Failure[];
}

/** Pairs the failures of two runs, in whatever order they came. */
export function matchFailures(newer: Failure[], older: Failure[]): FailureChanges {
  const same = pairBy(({ subject, detail }) => `${subject}\0${detail}`, newer, older);
  const changed = pairBy(({ subject }) => subject, same.onlyNewer, same.onlyOlder);
  return {
    new: changed.onlyNewer,
    changed: changed.pairs,
    gone: changed.onlyOlder,
    still: same.pairs.map((pair) => pair.newer),
  };
}

/** For example `1 new, 1 gone, 2 still there`. */
export function describeChanges(changes: Record<keyof FailureChanges, readonly unknown[]>): string {
  const changed = changes.changed.length > 0 ? `${changes.changed.length} changed, ` : '';
  return `${changes.new.length} new, ${changed}${changes.gone.length} gone, ${changes.still.length} still there`;
}

function pairBy(keyOf: (failure: Failure) => string, newer: Failure[], older: Failure[]) {
  const waiting = new Map<string, Failure[]>();
  for (const failure of older.toReversed())
    if (!waiting.get(keyOf(failure))?.push(failure)) waiting.set(keyOf(failure), [failure]);
  const pairs: FailureChanges['changed'] = [];
  const onlyNewer: Failure[] = [];
  for (const failure of newer) {
    const match = waiting.get(keyOf(failure))?.pop();
    if (match) pairs.push({ newer: failure, older: match });
    else onlyNewer.push(failure);
  }
  const paired = new Set(pairs.map((pair) => pair.older));
  return { pairs, onlyNewer, onlyOlder: older.filter((failure) => !paired.has(failure)) };
}
