const MAX_COMPARED_LENGTH = 2000;

/** A number in a list of failures or in a source listing. */
const ORDINAL = /^\s*(?:(?:not )?ok \d+|\d+\)(?= |$)|>? ?\d+ *\||\d+:\d+ )/;

// Each pattern takes a character before it looks behind, since looking behind from every place is slow.

/** What differs between two runs whatever the code does: positions, temporary paths and addresses. */
const INCIDENTAL = [
  /[:(](?<=\w\.[a-z]\w{0,7}.)\[?\d+(?:[:,]\d+)?\)?/,
  /\((?<=' .)\d+\)|\[ *\d+(?:\/\d+|%)\]|:(?<=localhost:|127\.0\.0\.1:)\d{5}\b/,
  /\b(?:(?:line|pid|PID|process|goroutine|thread|worker|seed|port|node)[ =:#]{1,2}\d+|0x[\da-f]{8,}\b)/,
  /(?:\/tmp|\/var\/folders\/\w+\/\w+\/T|\\Temp)[/\\](?:pytest-of-\w+\/)?[\w.-]+/,
];

/** What usually differs too, but may be the very value that a test compares. Each starts at a word's edge. */
const CLOCKS_AND_IDS = [
  /(?:\d{4}[-/]\d\d[-/]\d\d[T ]?)?\d\d?:\d\d?(?::\d\d)?(?:[.,]\d+)?Z?|\d{4}[-/]\d\d[-/]\d\d\b|1\d{9}(?:\d{3})*\b/,
  /(?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|min|minutes?|[kKMG]i?B\/s)\b/,
  /(?:duration|elapsed|time|took|latency)\w*"?[:= ] ?\d[\d.]*(?: ?[nuµm]?s\b)?/,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|(?=[\da-f]{7})(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,64}\b/,
  /(?:[a-z]{1,12}(?:_id|Id)|id)"?[=:] ?"?[\w-]{6,}/,
];

/** Padding, and the brackets round a duration that a fast test does not print. */
const LEFTOVERS = /\s{2,}|\(\)$/g;

let patterns: { incidental: RegExp; any: RegExp } | undefined;

function buildPatterns() {
  const anyOf = (choices: RegExp[]) => choices.map(({ source }) => source).join('|');
  return {
    incidental: new RegExp(anyOf(INCIDENTAL), 'g'),
    any: new RegExp(`${anyOf(INCIDENTAL)}|\\b(?:${anyOf(CLOCKS_AND_IDS)})`, 'g'),
  };
}

/**
 * A line without what changes from run to run by itself. Unlike its shape, this keeps other numbers.
 * `holdsValue` is for a line that gives an expected or actual value, where even a time may matter.
 */
export function stableText(text: string, holdsValue = false): string {
  patterns ??= buildPatterns();
  return text
    .slice(0, MAX_COMPARED_LENGTH)
    .replace(ORDINAL, '')
    .replace(holdsValue ? patterns.incidental : patterns.any, '')
    .replace(LEFTOVERS, ' ')
    .trim();
}
