import type { Evidence, LineRange } from '../failure.js';

/**
 * One lane's cleaned lines, without the lane's prefix or trailing blanks. Positions count from 0, and every
 * line number that a format gives is such a position. Lines are read on demand, so walk only as far as needed.
 */
export interface Lines {
  readonly length: number;
  /** Undefined past either end. A very long line comes cut short. */
  at(position: number): string | undefined;
  /** All of a line, however long, for a report that is one line of JSON. */
  pieces(position: number): Iterable<string>;
}

export interface ReportedFailure extends LineRange {
  name?: string;
  message?: string;
  file?: string;
  line?: number;
  /** What failures of its kind share, where that tells more than the message does: an error's code, a rule. */
  kindKey?: string;
  evidence: Evidence;
}

export interface Report {
  /** Each failure once, however often the tool prints it. */
  failures: ReportedFailure[];
  /** The lines that give the tool's totals, whether or not anything failed. */
  totals: number[];
  /**
   * How many failures the tool says there are, summed over its runs in this output. For a tool that never says,
   * the number read, if its report is plainly whole. Undefined if the report is cut off, or the count in doubt.
   */
  statedCount?: number;
  /** Besides the failures' own lines: see `Findings.explained`. */
  explained?: LineRange[];
}

/** Reads one tool's report, wherever in an output it stands. */
export interface Format {
  name: string;
  /**
   * Every landmark holds one of these, so that a search through raw bytes finds them without reading each line.
   * Each ignores case, and is not split by a colour where the tool uses them. It is at least five bytes of UTF-8,
   * and the rarer its first five, the quicker the search.
   */
  clues: string[];
  /** The lines that `read` starts from: the openings of failures, rows of summaries, totals. */
  landmark: RegExp;
  /** Formats whose failures this one gives again, when a tool runs with two reporters. Theirs then count. */
  restates?: string[];
  /** Undefined if the landmarks turn out not to be this tool's. */
  read(lines: Lines, landmarks: number[]): Report | undefined;
}
