/** One failed test or one compiler error. A field that the output does not give is null. */
export interface Failure {
  name: string | null;
  message: string | null;
  file: string | null;
  line: number | null;
  /** Its lines in the output. */
  first: number;
  last: number;
  /** The same for failures whose messages differ only in values, names and numbers. 1 is the commonest kind. */
  kind: number;
}

/** Lines `first` to `last`, both included. */
export interface LineRange {
  first: number;
  last: number;
}

/** Which lines of the output tell what about a failure. A line may serve twice, or lie outside `first` to `last`. */
export interface Evidence {
  name?: number;
  /** The line on which the message starts. */
  message?: number;
  place?: number;
  /**
   * What else a fix needs, the most telling first: the rest of the message, expected and actual values, the
   * failing source line, the root cause, the project's own frames. No framework frames, padding or dumps.
   */
  details: number[];
  /** A line that gives the name more cheaply or with more beside it, such as a row of the closing summary. */
  mention?: number;
  /** For a report in JSON, whose lines cannot be shown as they are: the name, message and frames, decoded. */
  quote?: string[];
}

export interface ExplainedFailure extends Failure {
  evidence: Evidence;
  /** The name of the format that read it. Absent if the general reader did. */
  format?: string;
}

/** What went wrong in an output, as far as it can be read. */
export interface Findings {
  /** In the order of the output. */
  failures: ExplainedFailure[];
  /** Null unless the tools' own totals, or a report that is plainly whole, bear it out. */
  failureCount: number | null;
  /** True if a limit kept some of the output's reports from being read. */
  isPartial?: boolean;
  /** The lines on which tools give their totals. */
  totals: number[];
  /**
   * Lines that a format has accounted for, in order: failures' reports and their echoes, rows of passing tests and
   * what those printed. An alarming line in them is no news. Anything outside them may be.
   */
  explained: LineRange[];
}
