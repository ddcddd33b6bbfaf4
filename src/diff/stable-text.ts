const MAX_COMPARED_LENGTH = 2000;

/** What differs between two runs whatever the code does: positions, temporary paths and addresses. */
const INCIDENTAL = [
  /(?<=\w\.[a-z]\w{0,7})(?::\[?\d+(?:[:,]\d+)?|\(\d+(?:,\d+)?\))/,
  /\b(?:line|pid|PID|process|goroutine|thread|worker|seed|port)[ =:#]{1,2}\d+|(?<=' )\(\d+\)|(?<=\(node:)\d+/,
  // A number in a list of failures, in a source listing or in a progress count.
  /^\s*(?:(?:not )?ok \d+|\d+\)(?= |$)|>? ?\d+ *\||\d+:\d+ )|\[ *\d+(?:\/\d+|%)\]/,
  /(?:\/tmp|\/var\/folders\/\w+\/\w+\/T|\\Temp)[/\\](?:pytest-of-\w+\/)?[\w.-]+/,
  /\b0x[\da-f]{8,}\b|(?<=localhost:|127\.0\.0\.1:)\d{5}\b/,
];

/** What usually differs too, but may be the very value that a test compares. */
const CLOCKS_AND_IDS = [
  /\b\d{4}[-/]\d\d[-/]\d\d(?:T|\b)|(?:\b|(?<=T))\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?Z?|\b1\d{9}(?:\d{3})*\b/,
  /\(?\b(?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|min|minutes?|[kKMG]i?B\/s)\b\)?/,
  /\b(?:duration|elapsed|time|took|latency)\w*"?[:= ] ?\d[\d.]*/,
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=\d{0,63}[a-f])(?=[a-f]{0,63}\d)[\da-f]{7,64}\b/,
  /(?<=(?:\b|_)id"?[=:] ?"?|Id"?[=:] ?"?)[\w-]{6,}/,
];

let patterns: { incidental: RegExp; any: RegExp } | undefined;

function anyOf(choices: RegExp[]): RegExp {
  return new RegExp(choices.map(({ source }) => source).join('|'), 'g');
}

/**
 * A line without what changes from run to run by itself. Unlike its shape, this keeps other numbers.
 * `holdsValue` is for a line that gives an expected or actual value, where even a time may matter.
 */
export function stableText(text: string, holdsValue = false): string {
  patterns ??= { incidental: anyOf(INCIDENTAL), any: anyOf([...INCIDENTAL, ...CLOCKS_AND_IDS]) };
  return text
    .slice(0, MAX_COMPARED_LENGTH)
    .replace(holdsValue ? patterns.incidental : patterns.any, '')
    .replace(/\s{2,}/g, ' ')
    .trim();
}
