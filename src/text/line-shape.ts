// Each alternative starts at the edge of a run and consumes it, so no input makes this backtrack far.
const VARYING = /\b(?:0x)?[\da-f]{7,}\b|\d+(?:[.,:]\d+)*/g;
const BLANKS = /[ \t]{2,}|\t/g;

/**
 * A line with its numbers, times and hashes as `#`. Two lines are "the same" in three senses, each wider than the last:
 * `stableText` drops only what changes between runs; a shape drops every number; `kindOf` drops names and paths too.
 */
export function lineShape(text: string): string {
  return text.replace(VARYING, '#').replace(BLANKS, ' ').trim();
}
