import type { View } from '../../text/view.js';
import type { ExplainedFailure } from '../failure.js';
import { parseLocation } from '../location.js';
import type { FailureBlock } from './blocks.js';
import { BARE_POSITION, headingOf } from './heading.js';
import type { Line } from './lines.js';
import { COMPARISON, DETAIL, LIBRARY, LOCATION, RULE } from './signals.js';

/** Its kind depends on the other failures. */
export type GeneralFailure = Omit<ExplainedFailure, 'kind'>;

/** `FAIL adds`, `✗ adds`, `not ok 3 - adds` and `1) adds` name a test. Any other head is a message. */
const TEST_MARK = /^\s*(?:(?:--- )?FAIL(?:ED)?:? |[✗✘✖✕❌×●] ?|not ok \d* ?(?:- )?|\d+\) )\s*/u;
/** `src/a.c:3:7: ` or `  3:7  ` before a message is its place, and changes when lines move. */
const LEADING_PLACE = /^\s*(?:\S+?[:(]\d+(?:[:,]\d+)?\)?:?|\d+:\d+)\s+/;
const TITLE_RULES = /^[\s_-]+|(?<=\S) [_-]+$/g;
const MAX_DETAILS = 8;

/** What a block of lines says of its failure. */
export function failureOf(view: View, lines: readonly Line[], block: FailureBlock): GeneralFailure {
  const head = lines[block.head] as Line;
  const title = lines[block.title ?? -1];
  const body = lines.slice(block.head + 1, block.last + 1).filter(({ indent }) => indent >= 0);
  const sayings = body.filter(({ traits }) => !(traits & (DETAIL | RULE | LIBRARY)));

  const isTest = TEST_MARK.test(head.text);
  // A line that ends in a colon completes a numbered name, as in `1) cart` and `adds the tax:`.
  const isNameSplit =
    /^\s*\d+\)/.test(head.text) &&
    sayings[0]?.position === head.position + 1 &&
    sayings[0].text.endsWith(':');
  const nameEnd = isNameSplit ? sayings.shift()?.text.trim().slice(0, -1) : undefined;
  const name = isTest
    ? [head.text.replace(TEST_MARK, ''), nameEnd].filter(Boolean).join(' ')
    : title?.text.replace(TITLE_RULES, '');
  const message = isTest ? sayings.shift() : head;

  const placeLine = [head, ...body].find(({ traits }) => (traits & (LOCATION | LIBRARY)) === LOCATION);
  const heading = BARE_POSITION.test(head.text) ? headingOf(view, head) : undefined;
  const place = heading
    ? { file: heading.text.trim(), line: Number.parseInt(head.text, 10) }
    : parseLocation(placeLine?.text ?? '');
  const values = sayings.filter(({ traits }) => traits & COMPARISON);
  return {
    name: name || null,
    message: message?.text.replace(LEADING_PLACE, '').trim() ?? null,
    file: place?.file ?? null,
    line: place?.line ?? null,
    first: (title ?? head).number,
    last: (body.at(-1) ?? head).number,
    evidence: {
      name: (isTest ? head : (title ?? heading))?.number,
      message: message?.number,
      place: placeLine?.number,
      details: [...new Set([...values, ...sayings])].slice(0, MAX_DETAILS).map(({ number }) => number),
    },
  };
}
