import { SpillError } from '../errors.js';
import type { Failure } from '../failures/failure.js';
import { fitLine } from '../reply/fitted-line.js';
import { NEXT_PAGE } from '../reply/hints.js';
import { remarkLine } from '../reply/parts.js';
import { formatCount, noteLine, oneLine, pluralize } from '../text/format.js';
import { byKind, describeFailure, kindSizes } from './failure-rows.js';
import type { OutputFrame } from './output-frame.js';
import { numbered } from './page.js';

export interface ListedFailure extends Failure {
  /** The command that opens all of it. */
  open: string;
}

export interface FailureList {
  /** The number of failures, or null where spill cannot vouch for it. */
  failureCount: number | null;
  /** This page's, commonest kind first. */
  failures: ListedFailure[];
  /** How many later pages hold. */
  remaining: number;
  next: string | null;
  text: string;
}

/** One page of an output's failures, a row for each, under a heading for each kind. */
export function listFailures(
  all: Failure[],
  failureCount: number | null,
  skip: number,
  frame: OutputFrame,
): FailureList {
  if (skip > 0 && skip >= all.length) {
    throw new SpillError(
      'OUT_OF_RANGE',
      (spell) =>
        `${spell('skip')} ${skip} is past the end: the list has ${pluralize(all.length, 'failure')}. Skip fewer.`,
    );
  }
  const sizes = kindSizes(all);
  const summary = summarize(all.length, sizes.size, failureCount);
  const open = ({ first, last }: Pick<Failure, 'first' | 'last'>) =>
    frame.command({ command: 'read', options: { lines: `${first}-${last}` } });
  const next = (shown: number) => frame.command({ command: 'failures', options: { skip: skip + shown } });
  const footer = (example: Pick<Failure, 'first' | 'last'> | undefined, shown: number, remaining: number) => [
    ...(example && frame.isRoomy ? [noteLine(`\`${open(example)}\` opens the first of these whole.`)] : []),
    ...(remaining > 0 ? [noteLine(`${formatCount(remaining)} more.`), NEXT_PAGE + next(shown)] : []),
  ];
  const { lineCount } = frame.view;
  const room = frame.roomBetween(
    summary,
    footer({ first: lineCount, last: lineCount }, all.length, all.length),
  );

  const failures: ListedFailure[] = [];
  const body: string[] = [];
  for (const failure of byKind(all).slice(skip)) {
    const above = failures.at(-1)?.kind === failure.kind ? failures.at(-1) : undefined;
    const heading =
      above || sizes.size === 1
        ? []
        : [remarkLine(`kind ${failure.kind}: ${pluralize(sizes.get(failure.kind) ?? 0, 'failure')}`)];
    const lines = failure.first === failure.last ? failure.first : `${failure.first}-${failure.last}`;
    const description = describeFailure(failure, above);
    const rows = [...heading, numbered(lines, description)];
    const fits = room.take(rows.join('\n'));
    if (!fits && failures.length > 0) break;
    failures.push({ ...failure, open: open(failure) });
    body.push(
      ...(fits
        ? rows
        : [
            fitLine((maxBytes) => numbered(lines, oneLine(description, Math.ceil(maxBytes / 4))), room.left)
              .text,
          ]),
    );
    if (!fits) break;
  }
  const remaining = all.length - skip - failures.length;
  const text = frame.text(summary, body, footer(failures[0], failures.length, remaining));
  return { failureCount, failures, remaining, next: remaining > 0 ? next(failures.length) : null, text };
}

function summarize(found: number, kinds: number, failureCount: number | null): string {
  if (found === 0) return failureCount === 0 ? 'no failures.' : 'no failures were recognised.';
  if (failureCount === null) return 'these look like failures; no tool gave a total that bears them out.';
  return `${pluralize(found, 'failure')}${found > 1 ? ` of ${pluralize(kinds, 'kind')}` : ''}.`;
}
