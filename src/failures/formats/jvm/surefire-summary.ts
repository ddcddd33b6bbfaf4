import { failureOf } from '../account.js';
import type { Lines, ReportedFailure } from '../format.js';
import { rowsFrom, spanOf } from '../rows.js';

const HEADING = /^(?:Failures|Errors|Failed tests|Tests in error|(Flakes|Flaked tests)):/;
// `  CartTest.adds:4 expected:<5>…`, `  CartTest>Base.loads:5->open:9 » IllegalState…` or `  adds(com.shop.CartTest): …`.
const ROW =
  /^ {2,3}(?:(?<method>[\w$]+(?:\[[^\]]*\])?)\((?<owner>[\w.$]+)\)|(?<name>[\w.$]*[A-Z][\w$]*(?:>[\w$]+)?(?:\.[\w$<>]+)?)(?=$|[: ([]))(?<rest>.*)/;

/** What the two spellings of a test share: `CartTest.adds` of `com.shop.CartTest.adds(int)[1]`. */
export function keyOf(name: string): string {
  const [path = ''] = name.split(/[([{]/);
  return path.replace(/^(?:[a-z]\w*\.)+/, '').replace(/[>$][\w$]+(?=\.)/, '');
}

/** The list under Surefire's `Results:`, which is all there is when traces go to files. */
export function readSummary(lines: Lines, first: number, end: RegExp) {
  const rows = rowsFrom(lines, first, (text) => !end.test(text) && !text.startsWith('-----'));
  const failures: ReportedFailure[] = [];
  const flakes = new Set<string>();
  let section: 'failures' | 'flakes' | undefined;
  let last = first - 1;
  for (const row of rows) {
    const heading = HEADING.exec(row.text);
    if (heading) section = heading[1] ? 'flakes' : 'failures';
    if (section === 'flakes') flakes.add(keyOf(row.text.trim()));
    const groups = ROW.exec(row.text.slice(heading?.[0].length))?.groups;
    if (section && (heading || groups)) last = row.at;
    if (section !== 'failures' || !groups || /^ +Run \d+: /.test(row.text)) continue;
    const { method, owner, name = `${owner}.${method}`, rest = '' } = groups;
    const message = rest.replace(/^\S* ?(?:» )?/, '');
    failures.push(
      failureOf(spanOf(row), {
        name: { at: row.at, text: name },
        message: message ? { at: row.at, text: message } : undefined,
      }),
    );
  }
  // Only a list that reaches its total is known to hold nothing else.
  const lastRow = rows.at(-1)?.at ?? last;
  const isClosed = [1, 2].some((below) => lines.at(lastRow + below)?.startsWith('Tests run: '));
  return { failures, flakes, last: isClosed ? lastRow : last };
}
