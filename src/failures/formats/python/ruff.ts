import { present } from '../account.js';
import type { Format, Lines, Report, ReportedFailure } from '../format.js';
import { joinRuns } from '../runs.js';
import { firstMatch, lastMatch } from '../scan.js';
import { countIn } from '../tally.js';

const TOTALS = /^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$/;
/** The concise form, and the full form before 0.12.9. */
const ROW = /^(\S+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+: (([A-Z]+\d+|[a-z-]+:|SyntaxError:) .*)/;
/** The full form gives the place below the message. */
const ARROW = /^ *--> (\S+\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+$/;
const BODY = /^(?: *\d* +[|+-]| *\.\.\.$| *::: | *= help: |help: |note: |$)/;

/** Its rows hold no word to search for, so they are read upwards from the totals. */
export const ruff: Format = {
  name: 'ruff',
  clues: ['Found '],
  landmark: TOTALS,
  read: (lines, landmarks) => joinRuns(landmarks.map((at) => readRun(lines, at))),
};

const MAX_FAILURES = 20_000;

function readRun(lines: Lines, totals: number): Report | undefined {
  const failures: ReportedFailure[] = [];
  for (let at = totals - 1, end = totals; at >= 0 && failures.length < MAX_FAILURES; at--) {
    const text = lines.at(at) as string;
    if (BODY.test(text) && !ARROW.test(text)) continue;
    const [, file, line, own] = ROW.exec(text) ?? ARROW.exec(text) ?? [];
    if (!file) break;
    const place = at;
    if (own === undefined) at--;
    const message = own ?? lines.at(at) ?? '';
    const underline = firstMatch(lines, /^ *\| +\^/, at, end - 1);
    const details = present(underline && underline - 1, firstMatch(lines, /^ *(?:= )?help: /, at, end - 1));
    const range = { first: at, last: lastMatch(lines, /\S/, at, end - 1) ?? at };
    const evidence = { message: at, place, details };
    failures.push({ message, file, line: Number(line), kindKey: message.split(' ')[0], ...range, evidence });
    end = at;
  }
  if (failures.length === 0) return undefined;
  const text = lines.at(totals);
  const statedCount = countIn(text, /(\d+) remaining/) || countIn(text, TOTALS);
  return { failures: failures.reverse(), totals: [totals], statedCount };
}
