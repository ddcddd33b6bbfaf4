import type { ExplainedFailure } from '../../failures/failure.js';
import { kindOf } from '../../failures/kind.js';
import { groupBy } from '../../group-by.js';

/** Failures that one example stands for. */
export interface Group {
  example: ExplainedFailure;
  members: ExplainedFailure[];
}

/** So few failures are each worth showing whole, unless one repeats another's message and place. */
const MAX_SHOWN_APART = 4;
/** Messages that start alike for this long differ only in what they quote. */
const TELLING_LENGTH = 60;
const MAX_COMPARED = 200;

/** The commonest kinds, in order. */
export function groupFailures(failures: readonly ExplainedFailure[], most: number): Group[] {
  const keyOf = ({ kind, message, file, line }: ExplainedFailure) =>
    failures.length > MAX_SHOWN_APART ? kind : `${message}\n${file}:${line}`;
  return commonestFirst(failures, keyOf)
    .slice(0, most)
    .map((members) => ({ members, example: exampleOf(members) }));
}

/** The first that is fully told, among those with the commonest wording. */
function exampleOf(members: ExplainedFailure[]): ExplainedFailure {
  const candidates = byWording(members).flat();
  return (
    candidates.find(({ message, line }) => message !== null && line !== null) ??
    (members[0] as ExplainedFailure)
  );
}

/** Those whose messages differ only in quotations and numbers, the most first. */
function byWording(members: ExplainedFailure[]): ExplainedFailure[][] {
  return commonestFirst(members.slice(0, MAX_COMPARED), ({ message }) =>
    kindOf(message ?? '').slice(0, TELLING_LENGTH),
  );
}

/**
 * A kind is broad: `assert None` and `assert False` are one. This gives a failure for each other wording within
 * a kind, the commonest first.
 */
export function variantsOf(groups: readonly Group[]): [Group, ExplainedFailure][] {
  return groups
    .filter(isSure)
    .flatMap((group) =>
      byWording(group.members)
        .filter((alike) => !alike.includes(group.example))
        .map((alike) => ({ group, alike })),
    )
    .sort((a, b) => b.alike.length - a.alike.length)
    .map(({ group, alike }) => [group, alike[0] as ExplainedFailure]);
}

/** Where a tool prints only a row for each failure, with its message cut short or left out, kinds are a guess. */
export function isSure({ example: { message, line } }: Group): boolean {
  return message !== null && (line !== null || !message.endsWith('...'));
}

/** The other members, without those that only repeat the example, as a test that was retried does. */
export function othersOf({ example, members }: Group, most: number): ExplainedFailure[] {
  const repeats = ({ name, message, file, line }: ExplainedFailure) =>
    name === example.name && message === example.message && file === example.file && line === example.line;
  return members.slice(0, most + 1).filter((member) => !repeats(member));
}

/** `a.py::Cart::test_adds_tax` without its last words: tests that start alike mostly fail alike. */
const NAME_STEM = /^[^[]*\btest_[a-z\d]+/i;

/** At most `count` failures, in order, taken in turn from each family of names. */
export function spreadOf(failures: ExplainedFailure[], count: number): ExplainedFailure[] {
  const families = commonestFirst(failures, ({ name, file }) => NAME_STEM.exec(name ?? '')?.[0] ?? file);
  return families
    .flatMap((family) => family.map((failure, turn) => ({ failure, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ failure }) => failure)
    .sort((a, b) => a.first - b.first);
}

/** The largest groups first. */
export function commonestFirst<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}
