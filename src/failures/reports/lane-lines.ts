import type { LineRange } from '../failure.js';
import type { Lines } from '../formats/format.js';
import type { PagedLines } from './lines.js';

/** A lane's lines as a format sees them, and the way back to the output's line numbers. */
export interface Lane extends Lines {
  lineOf(position: number): number;
  /** Of some of its lines, in order. */
  positionsOf(lines: number[]): number[];
  /** The lines at some positions, without those of other lanes between them. */
  linesOf(positions: LineRange): LineRange[];
}

/** Every line of a range, as it is: the lane of output that has no prefix. */
export function plainLane(paged: PagedLines, { first, last }: LineRange): Lane {
  const length = last - first + 1;
  return {
    length,
    at: (position) => (position >= 0 && position < length ? paged.text(first + position) : undefined),
    pieces: (position) => paged.pieces(first + position),
    lineOf: (position) => first + position,
    positionsOf: (lines) => lines.map((line) => line - first),
    linesOf: (positions) => [{ first: first + positions.first, last: first + positions.last }],
  };
}

/** Sorts the lines of a range into the lanes that are wanted. */
export function namedLanes(paged: PagedLines, range: LineRange, names: Iterable<string>): Map<string, Lane> {
  const members = new Map([...names].map((name): [string, number[]] => [name, []]));
  for (let line = range.first; line <= range.last; line++)
    members.get(paged.lanes.nameOf(paged.text(line)))?.push(line);
  return new Map([...members].map(([name, lines]) => [name, laneOf(paged, lines)]));
}

/** Interleaving makes a range of each line. Past this many, the rest go unexplained, which hides nothing. */
const MAX_RUNS = 20_000;

function laneOf(paged: PagedLines, members: number[]): Lane {
  let runsLeft = MAX_RUNS;
  const lineOf = (position: number) => members[position] as number;
  return {
    length: members.length,
    at: (position) => (position in members ? paged.lanes.strip(paged.text(lineOf(position))) : undefined),
    pieces: (position) => paged.pieces(lineOf(position)),
    lineOf,
    positionsOf(lines) {
      const wanted = new Set(lines);
      const positions: number[] = [];
      for (let at = 0; at < members.length; at++) if (wanted.has(lineOf(at))) positions.push(at);
      return positions;
    },
    linesOf({ first, last }) {
      const runs: LineRange[] = [];
      for (let at = last; at >= first && runsLeft > 0; at--) {
        const run = runs.at(-1);
        if (run?.first === lineOf(at) + 1) run.first--;
        else {
          runs.push({ first: lineOf(at), last: lineOf(at) });
          runsLeft--;
        }
      }
      return runs.reverse();
    },
  };
}
