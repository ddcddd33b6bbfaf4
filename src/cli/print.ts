import { fstatSync, writeSync } from 'node:fs';
import { bestEffort, errorCode } from '../errors.js';
import { sleepSync } from '../sleep-sync.js';
import { unicodeEscape } from '../text/format.js';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** A reader that has gone, as `head` does, has had all that it wants. */
const READER_GONE = ['EPIPE', 'ECONNRESET', 'ENOTCONN', 'EOF'];

const readersGone = new Set<number>();
let failure: unknown;
let diversion: ((fd: number, data: string | Uint8Array) => void) | undefined;

/**
 * Writes straight to a descriptor: `process.stdout` is slow to start, makes a shared pipe non-blocking and
 * drops data at exit. False once the reader has gone or the write fails; `exitProcess` reports a failure.
 */
export function print(fd: number, data: string | Uint8Array): boolean {
  if (process.platform === 'win32' && isTerminal(fd)) {
    // A console would read plain bytes in its code page, and garble `…`.
    (fd === STDOUT ? process.stdout : process.stderr).write(data);
    return true;
  }
  if (diversion) {
    diversion(fd, data);
    return !readersGone.has(fd);
  }
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return noteWriteError(fd, data, error);
      sleepSync(1);
    }
  }
  return true;
}

/** Until it is called again without one, `print` hands everything to `write`. */
export function divertPrinting(write?: typeof diversion): void {
  diversion = write;
}

export function noteWriteError(fd: number, data: string | Uint8Array, error: unknown): false {
  if (READER_GONE.includes(errorCode(error) ?? '')) readersGone.add(fd);
  // On stderr, bytes are the command's and text is spill's own remark, whose loss must not change the result.
  else if (fd !== STDERR || typeof data !== 'string') failure ??= error;
  return false;
}

export const hasReaderGone = (fd: number): boolean => readersGone.has(fd);

/** The first error that kept output from its reader. */
export const writeFailure = (): unknown => failure;

export function printJson(value: unknown): boolean {
  // JSON.stringify leaves DEL, the C1 controls and the Unicode line ends as they are, and a CI runner obeys `##[`.
  return print(
    STDOUT,
    `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029]|#(?=#\[)/g, unicodeEscape)}\n`,
  );
}

export function isTerminal(fd: number): boolean {
  // `node:tty` is loaded only for a device.
  return (
    bestEffort(() => fstatSync(fd).isCharacterDevice()) === true &&
    (require('node:tty') as typeof import('node:tty')).isatty(fd)
  );
}
