// What failed in an output. Formats read the reports of known tools, and the general reader whatever they cannot.
import type { View } from '../text/view.js';
import type { Findings, LineRange } from './failure.js';
import { readGeneralFailures } from './general/general-reader.js';
import { kindOfMessage, numberKinds } from './kind.js';
import { rangesOutside } from './ranges.js';
import { readReports } from './reports.js';

/** Beside this many, what the formats left unread is more of the same. */
const FLOOD_FAILURES = 10_000;

/** The failures in an output, or in a range of its lines. */
export function readFailures(
  view: View,
  range: LineRange = { first: 1, last: view.lineCount },
  reports: Findings = readReports(view, range),
): Findings {
  if (reports.failureCount || reports.failures.length >= FLOOD_FAILURES) return reports;
  const isReported = reports.failures.length > 0;
  // Beside a report, an error without a place is mostly its echo: `npm error`, `make: ***`.
  const others = readGeneralFailures(view, rangesOutside(range, reports.explained)).filter(
    ({ line }) => !isReported || line !== null,
  );
  if (others.length === 0) return reports;
  const failures = [...reports.failures, ...others].sort((a, b) => a.first - b.first);
  const kinds = numberKinds(
    failures.map((failure) =>
      'kind' in failure ? `kind ${failure.kind}` : kindOfMessage(failure.message ?? ''),
    ),
  );
  return {
    ...reports,
    failures: failures.map((failure, at) => ({ ...failure, kind: kinds[at] as number })),
    failureCount: null,
  };
}
