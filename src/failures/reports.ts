import { everyLine } from '../text/each-line.js';
import type { View } from '../text/view.js';
import type { ExplainedFailure, Findings, LineRange } from './failure.js';
import { FORMATS } from './formats/index.js';
import { kindOf } from './kind.js';

/** What the formats make of an output, or of a range of its lines. */
export function readReports(view: View, range: LineRange = { first: 1, last: view.lineCount }): Findings {
  // Padded, so that a position is a line number.
  const lines: string[] = [''];
  everyLine(view, (text, line) => lines.push(line < range.first ? '' : text.trimEnd()) <= range.last);
  const reports = FORMATS.flatMap((format) => {
    const landmarks = lines.flatMap((text, at) =>
      format.clues.some((clue) => text.toLowerCase().includes(clue.toLowerCase())) &&
      format.landmark.test(text)
        ? at
        : [],
    );
    const report =
      landmarks.length > 0 && format.read({ length: lines.length, at: (at) => lines[at] }, landmarks);
    return report ? { ...report, format: format.name } : [];
  });
  const kinds: string[] = [];
  const failures = reports.flatMap(({ failures, format }) =>
    failures.map(({ name = null, message = null, file = null, line = null, ...rest }): ExplainedFailure => {
      const kind = kindOf(message ?? '');
      if (!kinds.includes(kind)) kinds.push(kind);
      return { name, message, file, line, ...rest, kind: kinds.indexOf(kind) + 1, format };
    }),
  );
  const isBorneOut =
    reports.length > 0 && reports.every((report) => report.statedCount === report.failures.length);
  const inOrder = (a: LineRange, b: LineRange) => a.first - b.first;
  return {
    failures: failures.sort(inOrder),
    failureCount: isBorneOut ? failures.length : null,
    totals: reports.flatMap(({ totals }) => totals),
    explained: [...failures, ...reports.flatMap(({ explained = [] }) => explained)].sort(inOrder),
  };
}
