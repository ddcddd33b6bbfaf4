// `0` stands for any digit. Services print 3, 6 or 9 decimals and no stream tag, so theirs stay.
/** Azure Pipelines has the same. */
const GITHUB = Buffer.from('0000-00-00T00:00:00.0000000Z');
const GITLAB_STDOUT = Buffer.from('0000-00-00T00:00:00.000000Z 00O');
const GITLAB_STDERR = Buffer.from('0000-00-00T00:00:00.000000Z 00E');
/** Where the `Z` stands in them. */
const ZONE_OFFSETS = [26, 27];

export const BOM_BYTES = 3;
/** The `gh` command writes ESC as `^[` in the logs that it downloads. */
export const CARET_ESCAPE = Buffer.from('^[[');
const CARET_COLOUR = /\^\[\[[\d;]{0,40}[mK]/g;

/** The offset after a byte-order mark and a CI runner's timestamp at `start`, or `start` if there is none. */
export function skipRunnerPrefix(bytes: Buffer, start: number): number {
  const at =
    bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf
      ? start + BOM_BYTES
      : start;
  if (at + 27 >= bytes.length || (bytes[at + 27] !== 0x5a && bytes[at + 26] !== 0x5a)) return at;
  const prefix = bytes[at + 27] === 0x5a ? GITHUB : bytes[at + 30] === 0x45 ? GITLAB_STDERR : GITLAB_STDOUT;
  const end = at + prefix.length;
  if (end > bytes.length || !matches(bytes, at, prefix)) return at;
  // GitLab marks a continued line with `+` in place of the space.
  return bytes[end] === 0x20 || bytes[end] === 0x2b ? end + 1 : end;
}

/** Whether a timestamp stands where the cleaner looks for one: at a line's start, or after a tab. */
export function hasRunnerPrefix(lines: Buffer): boolean {
  const startsAt = (start: number) =>
    (start === 0 || lines[start - 1] === 0x0a || lines[start - 1] === 0x09) &&
    skipRunnerPrefix(lines, start) > start;
  for (let at = lines.indexOf(0x5a); at >= 0; at = lines.indexOf(0x5a, at + 1))
    if (ZONE_OFFSETS.some((offset) => startsAt(at - offset))) return true;
  return false;
}

/** Shortens a runner's line in place, and returns its new end. In any other line, such text may be meant. */
export function dropCaretColours(line: Buffer, start: number, end: number): number {
  return start + line.write(line.toString('latin1', start, end).replace(CARET_COLOUR, ''), start, 'latin1');
}

function matches(bytes: Buffer, start: number, pattern: Buffer): boolean {
  for (let at = pattern.length - 1; at >= 0; at--) {
    const byte = bytes[start + at] as number;
    const expected = pattern[at];
    if (expected === 0x30 ? byte < 0x30 || byte > 0x39 : byte !== expected) return false;
  }
  return true;
}
