import type { ExplainedFailure } from '../../failures/failure.js';

/** Failures that one example stands for. */
export interface Group {
  example: ExplainedFailure;
  members: ExplainedFailure[];
}

/** So few failures are each worth showing whole, unless one repeats another's message and place. */
const MAX_SHOWN_APART = 4;

/** By kind, the commonest first. */
export function groupFailures(failures: readonly ExplainedFailure[]): Group[] {
  const keyOf = ({ kind, message, file, line }: ExplainedFailure) =>
    failures.length > MAX_SHOWN_APART ? kind : `${message}\n${file}:${line}`;
  const byKey = new Map<string | number, ExplainedFailure[]>();
  for (const failure of failures)
    if (!byKey.get(keyOf(failure))?.push(failure)) byKey.set(keyOf(failure), [failure]);
  return [...byKey.values()]
    .sort((a, b) => b.length - a.length)
    .map((members) => ({ members, example: members.find(isFullyTold) ?? (members[0] as ExplainedFailure) }));
}

function isFullyTold({ message, line }: ExplainedFailure): boolean {
  return message !== null && line !== null;
}
