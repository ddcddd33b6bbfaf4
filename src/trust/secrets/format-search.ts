import type { Span } from '../../text/long-line.js';
import { StemSearch } from '../../text/stem-search.js';
import { withoutColours } from './colours.js';
import { FORMAT_STEMS, findFormats, MAX_FORMAT_BYTES } from './formats.js';
import type { SecretSpan } from './mask.js';

const WILDCARD = 'abcdefghijklmnopqrstuvwxyz0123456789\x1b';
/** Below this much, a pattern has found the stems before the quicker search is even compiled. */
const QUICK_SEARCH_AFTER_BYTES = 512 * 1024;
/** Holds `Authorization": "Bearer `, in colours, and the start of the word after it. */
const STEM_REACH_BYTES = 48;
const MAX_WORD_START_BYTES = 2048;
const MAX_USER_AND_PASSWORD_BYTES = 512;
const [SPACE, SLASH, COLON, AT] = [0x20, 0x2f, 0x3a, 0x40];

let searchedBytes = 0;
let stemPattern: RegExp | undefined;
let stemSearch: StemSearch | undefined;

/** The secrets of a well-known format in raw output. The formats are slow, so they see only the words round a stem. */
export function findFormatsInBytes(bytes: Buffer): SecretSpan[] {
  const stems = [...findStems(bytes), ...passwordEnds(bytes)].sort((a, b) => a - b);
  return wordsRound(bytes, stems).flatMap(({ start, end }) => {
    const { text, offsetOf } = withoutColours(bytes.toString('latin1', start, end));
    return findFormats(text).map((span) => ({
      name: span.name,
      start: start + offsetOf(span.start),
      end: start + offsetOf(span.end - 1) + 1,
    }));
  });
}

/** A private key is the one secret of several lines. Its header is found by the stems that start with this. */
export const mayHoldKey = (bytes: Buffer): boolean => bytes.includes('KEY');

function findStems(bytes: Buffer): number[] {
  searchedBytes += bytes.length;
  if (searchedBytes > QUICK_SEARCH_AFTER_BYTES) {
    stemSearch ??= new StemSearch(FORMAT_STEMS, WILDCARD);
    return stemSearch.find(bytes);
  }
  stemPattern ??= new RegExp(FORMAT_STEMS.join('|').replaceAll('.', '\\.').replace(/[?*]/g, ''), 'gi');
  return Array.from(bytes.toString('latin1').matchAll(stemPattern), ({ index }) => index);
}

/** Each `@` that ends a `/user:password`. Logs have too many URLs for `://` to be a stem. */
function passwordEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  for (let at = bytes.indexOf(AT), last = 0; at >= 0; last = at, at = bytes.indexOf(AT, at + 1)) {
    let hasColon = false;
    // Stopping at the last `@` keeps this linear. The user's name may hold one, so that counts as a start too.
    const lowest = Math.max(last, at - MAX_USER_AND_PASSWORD_BYTES);
    let before = at - 1;
    for (; before > lowest && bytes[before] !== SLASH && !isBlank(bytes[before]); before--)
      hasColon ||= bytes[before] === COLON;
    if (hasColon && (bytes[before] === SLASH || bytes[before] === AT)) ends.push(at);
  }
  return ends;
}

function wordsRound(bytes: Buffer, stems: number[]): Span[] {
  const spans: Span[] = [];
  for (const at of stems) {
    const last = spans.at(-1);
    const lowest = Math.max(last?.end ?? 0, at - MAX_WORD_START_BYTES);
    let start = Math.max(lowest, at - STEM_REACH_BYTES);
    while (start > lowest && !isBlank(bytes[start - 1])) start--;
    const highest = Math.min(bytes.length, at + MAX_FORMAT_BYTES);
    let end = Math.max(
      last?.end ?? 0,
      isKeyHeader(bytes, at) ? highest : Math.min(highest, at + STEM_REACH_BYTES),
    );
    while (end < highest && !isBlank(bytes[end])) end++;
    if (last && start <= last.end) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

const isBlank = (byte: number | undefined) => byte === SPACE || byte === 0x0a;
const isKeyHeader = (bytes: Buffer, at: number) => bytes[at] === 0x4b && bytes[at + 1] === 0x45;
