import { latin1Bytes } from './whole-lines.js';

// The runner's two spellings: `::` after leading blanks, and `##[` anywhere in a line. Names ignore case.
const MASK_COMMAND =
  /^[^\S\r\n]{0,200}::add-mask(?: [^\r\n]{0,200}?)?::(.+)|##\[add-mask(?: [^\]\r\n]{0,200})?\](.+)/gim;
const ESCAPES: Record<string, string> = { '%0D': '\r', '%0A': '\n', '%25': '%', '%3B': ';', '%5D': ']' };
const MIN_FRAGMENT_LENGTH = 3;
const BYTES_OMITTED = /(\[… bytes \d+-\d+ omitted …\])/;

/** The secrets that a child has asked the runner to hide. */
export class Masks {
  private readonly seen = new Set<string>();
  private readonly secrets = new Set<string>();

  /** The new `add-mask` commands in whole lines of Latin-1 text, to be printed where the runner obeys them. */
  collect(lines: string): string {
    if (!/add-mask/i.test(lines)) return '';
    let commands = '';
    for (const [, current, legacy] of lines.matchAll(MASK_COMMAND)) {
      const command = current === undefined ? `##[add-mask]${legacy}\n` : `::add-mask::${current}\n`;
      if (this.seen.has(command)) continue;
      this.seen.add(command);
      commands += command;
      const escaped = latin1Bytes(current ?? legacy ?? '').toString();
      const secret = escaped.replace(/%(?:0D|0A|25|3B|5D)/g, (code) => ESCAPES[code] as string);
      for (const form of [escaped, ...secret.split(/[\r\n]/)]) if (form.trim()) this.secrets.add(form.trim());
    }
    return commands;
  }

  get allCommands(): string {
    return [...this.seen].join('');
  }

  /** The runner cannot recognise a secret that spill has escaped or cut in two, so spill hides those itself. */
  redact(text: string): string {
    const longestFirst = [...this.secrets].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((redacted, secret) => {
      const pieces = redacted.replaceAll(secret, '***').split(BYTES_OMITTED);
      return pieces
        .map((piece, at) => (at % 2 ? piece : redactEdges(piece, secret, at > 0, at < pieces.length - 1)))
        .join('');
    }, text);
  }
}

function redactEdges(piece: string, secret: string, startIsCut: boolean, endIsCut: boolean): string {
  for (let length = secret.length - 1; length >= MIN_FRAGMENT_LENGTH && (startIsCut || endIsCut); length--) {
    if (startIsCut && piece.startsWith(secret.slice(-length)))
      return redactEdges(`***${piece.slice(length)}`, secret, false, endIsCut);
    if (endIsCut && piece.endsWith(secret.slice(0, length)))
      return redactEdges(`${piece.slice(0, -length)}***`, secret, startIsCut, false);
  }
  return piece;
}
