// Node decodes arguments and variables as UTF-8 and replaces what is not, so the Latin-1 name `caf\xe9.txt` would
// reach the command as another file's. Such a word is carried with its high bytes as lone surrogates (`caf\udce9.txt`),
// which no valid text has.
import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { bestEffort } from '../errors.js';

const ESCAPED_BYTE = /((?<![\ud800-\udbff])[\udc80-\udcff])/;
const ESCAPE_BASE = 0xdc00;

/** A word that Node has damaged, and the same with its bytes kept. */
export interface DamagedWord {
  decoded: string;
  kept: string;
}

/** This process's arguments or `NAME=value` variables that are not UTF-8, in order. Only Linux can tell. */
export function damagedWords(list: 'cmdline' | 'environ'): DamagedWord[] {
  const all = bestEffort(() => readFileSync(`/proc/self/${list}`));
  if (!all || isUtf8(all)) return [];
  return all
    .toString('latin1')
    .split('\0')
    .map((latin1) => ({ latin1, bytes: Buffer.from(latin1, 'latin1') }))
    .filter(({ bytes }) => !isUtf8(bytes))
    .map(({ latin1, bytes }) => ({
      decoded: bytes.toString(),
      kept: latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE_BASE + byte.charCodeAt(0))),
    }));
}

export function hasRawBytes(word: string): boolean {
  return ESCAPED_BYTE.test(word);
}

export function bytesOf(text: string): Buffer {
  if (Buffer.byteLength(text) === text.length) return Buffer.from(text);
  return Buffer.concat(
    text.split(ESCAPED_BYTE).map((part, at) => Buffer.from(part, at % 2 === 1 ? 'latin1' : 'utf8')),
  );
}
