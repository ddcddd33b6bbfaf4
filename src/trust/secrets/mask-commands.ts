import type { Span } from '../../text/long-line.js';

// GitHub's runner has two spellings: `::` after leading blanks, and `##[` anywhere in a line. Names ignore case.
const MASK_COMMAND =
  /^[^\S\r\n]{0,200}::add-mask(?: [^\r\n]{0,200}?)?::(.+)|##\[add-mask(?: [^\]\r\n]{0,200})?\](.+)/gim;
const ESCAPES: Record<string, string> = { '%0D': '\r', '%0A': '\n', '%25': '%', '%3B': ';', '%5D': ']' };

/** A request to GitHub's runner to hide a value. The span is the value's, as it was written. */
export interface MaskCommand extends Span {
  /** The command alone on a line, for the runner to obey: `::add-mask::s3cret\n`. */
  line: string;
}

/** The `add-mask` commands in whole lines. Read the bytes as Latin-1, so that the spans count bytes. */
export function findMaskCommands(lines: string): MaskCommand[] {
  return Array.from(lines.matchAll(MASK_COMMAND), ({ 0: command, 1: current, 2: legacy = '', index }) => ({
    line: current === undefined ? `##[add-mask]${legacy}\n` : `::add-mask::${current}\n`,
    start: index + command.length - (current ?? legacy).length,
    end: index + command.length,
  }));
}

/** `one%0Atwo` is two lines. */
export function unescapeMaskValue(escaped: string): string {
  return escaped.replace(/%(?:0D|0A|25|3B|5D)/g, (code) => ESCAPES[code] as string);
}
