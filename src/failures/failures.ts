// What failed in an output. Formats read the reports of known tools, and the general reader whatever they cannot.
import type { View } from '../text/view.js';
import type { Findings, LineRange } from './failure.js';
import { readGeneralFailures } from './general/general-reader.js';
import { rangesOutside } from './general/ranges.js';
import { readReports } from './reports.js';

/**
 * The failures in an output, or in a range of its lines. Once a report has named some, other error lines are mostly
 * their echoes (`npm error`, `make: ***`), so the general reader is asked only if none has.
 */
export function readFailures(
  view: View,
  range: LineRange = { first: 1, last: view.lineCount },
  reports: Findings = readReports(view, range),
): Findings {
  if (reports.failures.length > 0) return reports;
  const failures = readGeneralFailures(view, rangesOutside(range, reports.explained));
  return failures.length > 0 ? { ...reports, failures, failureCount: null } : reports;
}
