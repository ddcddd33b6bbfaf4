import { cleanText } from '../../../text/clean.js';
import { detached } from '../../../text/detached.js';
import type { LineRange } from '../../failure.js';
import { present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { readJsError } from '../js/error.js';
import { joinRuns } from '../runs.js';

/** Past this many, the rest of a report's failures are not kept, and so its count is not borne out. */
export const MAX_QUOTED_FAILURES = 10_000;
const MAX_QUOTED_LENGTH = 1000;

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** A failure whose error is a string in JSON. Its telling lines are quoted, since the report's own are unreadable. */
export function quotedFailure(name: string, error: string, range: LineRange): ReportedFailure {
  const texts = cleanText(error)
    .split('\n')
    .map((text) => text.slice(0, MAX_QUOTED_LENGTH).trimEnd());
  const lines: Lines = {
    length: texts.length,
    at: (at) => texts[at],
    pieces: (at) => texts.slice(at, at + 1),
  };
  const start = texts[0]?.endsWith('● Test suite failed to run') ? 1 : 0;
  const { message = '', file = '', line, evidence } = readJsError(lines, start, texts.length - 1);
  const quoted = present(evidence.message, evidence.place, ...evidence.details).sort((a, b) => a - b);
  const quote = [name, ...quoted.map((at) => detached(texts[at] as string))];
  return {
    name,
    message: detached(message),
    file: detached(file),
    line,
    evidence: { details: [], quote },
    ...range,
  };
}

/** Reads each JSON value whose first key is a landmark. */
export function eachValue(read: (lines: Lines, first: number) => Report | undefined): Format['read'] {
  return (lines, landmarks) => {
    let readTo = -1;
    const reports = landmarks.map((at) => {
      const first = lines.at(at)?.startsWith('{') ? at : at - 1;
      if (first <= readTo || (first < at && lines.at(first) !== '{')) return undefined;
      const report = read(lines, first);
      readTo = report?.explained?.[0]?.last ?? readTo;
      return report;
    });
    return joinRuns(reports);
  };
}
