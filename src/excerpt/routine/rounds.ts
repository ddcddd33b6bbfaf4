import type { LineRange } from '../../failures/failure.js';
import { lanesOf } from '../../text/lanes.js';
import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';

/** `clue` is looked for in the raw bytes, and `line` is then tried on the cleaned line. */
interface Sign {
  clue: string;
  line?: RegExp;
}

const OPENINGS: Sign[] = [
  // A cleared screen.
  { clue: '\x1bc' },
  { clue: '\x1b[2J' },
  // tsc: `10:00:00 - File change detected. Starting incremental compilation...`
  { clue: 'File change detected' },
  // vitest: ` RERUN  src/cart.ts x1`
  { clue: 'RERUN', line: /^ *RERUN / },
  { clue: '[nodemon] restarting' },
  // cargo watch: `[Running 'cargo test']`. watchexec: `[Running: make]`.
  { clue: '[Running', line: /^\[Running(?: '|: )/ },
  // node --watch: `Restarting 'app.js'`
  { clue: "Restarting '", line: /^Restarting '/ },
];
/** Without a terminal, jest marks only where a round ends. */
const JEST_ENDING: Sign = { clue: 'Ran all test suites', line: /^Ran all test suites/ };
const JEST_RESULT = /PASS|FAIL/;
const SEARCHED_BYTES = 4 * 1024 * 1024;
const MAX_FALSE_CLUES = 20;

/** The lines of a watcher's latest round, which outdates the others. Undefined if there has been only one. */
export function latestRound(view: View): LineRange | undefined {
  const offset = Math.max(0, view.source.size - SEARCHED_BYTES);
  const tail = readBytes(view.source, offset, view.source.size);
  const find = ({ clue, line: pattern }: Sign, before = tail.length): { at: number; line: number } => {
    for (let at = before, tries = 0; at > 0 && tries < MAX_FALSE_CLUES; tries++) {
      at = tail.lastIndexOf(clue, at - 1, 'latin1');
      if (at < 0) break;
      const line = view.lineAt(offset + at);
      const text = view.text(line, 400);
      // One task's new round says nothing about the tasks that share the output.
      if (lanesOf(view).nameOf(text).replace('@', '') !== '') break;
      if (pattern?.test(text) ?? true) return { at, line };
    }
    return { at: 0, line: 0 };
  };
  const lastEnding = find(JEST_ENDING);
  const hasBegunAnother = JEST_RESULT.test(tail.toString('latin1', lastEnding.at, lastEnding.at + 4096));
  const ending = hasBegunAnother ? lastEnding : find(JEST_ENDING, lastEnding.at);
  const first = Math.max(ending.line + 1, ...OPENINGS.map((sign) => find(sign).line));
  return first > 1 ? { first, last: view.lineCount } : undefined;
}
