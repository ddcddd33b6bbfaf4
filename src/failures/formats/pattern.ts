/** Matches where one of the patterns does. It captures nothing, so they may have groups of the same name. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source.replace(/\(\?<\w+>/g, '(?:')).join('|'));
}

/** Matches like `pattern`, which starts with `^`, whether or not the line starts with `prefix`. */
export function after(prefix: RegExp, pattern: RegExp): RegExp {
  return new RegExp(`(?:${prefix.source}|^)(?:${anyOf(pattern).source.replace(/(?<=^|\|)\^/g, '')})`);
}
