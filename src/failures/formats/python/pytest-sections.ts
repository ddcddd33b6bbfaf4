import type { LineRange } from '../../failure.js';
import type { Lines } from '../format.js';
import { type Row, summaryRow } from './pytest-rows.js';

export const START = /^=+ test session starts =+$/;
export const TOTALS =
  /^(?:=+ )?(?:no tests ran|\d+ (?:failed|passed|errors?|skipped|deselected|xfailed|xpassed|warnings?)[\w, -]*) in \d[\d.]*(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const SECTION =
  /^=+ (FAILURES|ERRORS|PASSES|RERUNS|XFAILURES|XPASSES|short test summary info|warnings summary)(?: \(final\))? =+$/;
/** What plugins and an interruption add after the last traceback. */
const OTHER_RULE =
  /^(?:={3,} (?:slowest|tests coverage|rerun|snapshot).* ={3,}|!{3,} .+|-{3,} (?:coverage|generated|JSON|snapshot|benchmark).+ -+|-- Docs: .+|_+ coverage: .+)$/i;
const HEADING = /^_+ (?!_ )(.+) _+$/;
/** With `--tb=line`, all that is left of a traceback. */
export const ONE_LINE = /^((?:\/|[A-Z]:\\)[^:]+\.py):(\d+): (.+)/;

/** What pytest prints once its tests have run. */
export interface Sections {
  tracebacks: (LineRange & { title: string; isClosed: boolean })[];
  oneLiners: LineRange[];
  rows: Row[];
  /** Warnings, the output of passing tests, and the summary. */
  routine: LineRange[];
  totals?: number;
  last: number;
}

/** Walks from the first section, or from wherever a cut-off log takes up, to the totals. */
export function readSections(lines: Lines, from: number): Sections {
  const found: Sections = { tracebacks: [], oneLiners: [], rows: [], routine: [], last: from };
  let section = 'FAILURES';
  let open: (LineRange & { isClosed?: boolean }) | undefined;
  let opened = from;
  // A test of a plugin prints a whole session of its own.
  let isNested = false;
  const close = (at: number) => {
    if (open) Object.assign(open, { last: at - 1, isClosed: true });
    open = undefined;
    opened = at + 1;
  };

  for (let at = from; at < lines.length; found.last = at++) {
    const text = lines.at(at) as string;
    const lead = text[0];
    if (lead === undefined || lead === ' ') continue;
    if (isNested) {
      isNested = !TOTALS.test(text);
    } else if (lead === '=' && START.test(text)) {
      isNested = lines.at(at - 1)?.includes('- Captured ') ?? false;
      if (!isNested) break;
    } else if (lead <= '=' || lead === 'n' ? TOTALS.test(text) : false) {
      close(at);
      return { ...found, totals: at, last: at };
    } else if (lead === '=' && SECTION.test(text)) {
      close(at);
      section = SECTION.exec(text)?.[1] as string;
      open = { first: at, last: at };
      found.routine.push(open);
    } else if ('=!-_'.includes(lead) && OTHER_RULE.test(text)) {
      close(at);
      section = '';
    } else if (section === 'short test summary info') {
      const row = summaryRow(text, at);
      if (row) found.rows.push(row);
    } else if (section === 'FAILURES' || section === 'ERRORS') {
      const title = lead === '_' && HEADING.exec(text)?.[1];
      if (title) {
        close(at);
        const traceback = { title, first: at, last: at, isClosed: false };
        found.tracebacks.push(traceback);
        open = traceback;
      } else if (open !== found.tracebacks.at(-1) && ONE_LINE.test(text)) {
        found.oneLiners.push({ first: opened, last: at });
        opened = at + 1;
      }
    }
  }
  const cutOff = found.tracebacks.at(-1);
  if (cutOff && !cutOff.isClosed) cutOff.last = found.last;
  return found;
}
