// Each alternative starts at the edge of a run and consumes it, so no input makes this backtrack far.
const VARYING = /\b(?:0x)?[\da-f]{7,}\b|\d+(?:[.,:]\d+)*/g;
const BLANKS = /[ \t]{2,}|\t/g;

/** A line with its varying parts masked: numbers, times and hashes become `#`, and padding one space. */
export function lineShape(text: string): string {
  return text.replace(VARYING, '#').replace(BLANKS, ' ').trim();
}
