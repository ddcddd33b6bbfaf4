import { fstatSync, writeSync } from 'node:fs';
import { bestEffort, errorCode } from '../errors.js';
import { unicodeEscape } from '../text/format.js';

export const STDOUT = 1;
export const STDERR = 2;

/**
 * Writes straight to a descriptor: `process.stdout` is slow to start, makes a shared pipe non-blocking and
 * drops data at exit. False once the reader has gone or the write fails.
 */
export function print(fd: number, data: string | Uint8Array): boolean {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return false;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves DEL, the C1 controls and the Unicode line ends as they are, and a CI runner obeys `##[`.
  print(STDOUT, `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029]|#(?=#\[)/g, unicodeEscape)}\n`);
}

export function isTerminal(fd: number): boolean {
  // `node:tty` is loaded only for a device.
  return (
    bestEffort(() => fstatSync(fd).isCharacterDevice()) === true &&
    (require('node:tty') as typeof import('node:tty')).isatty(fd)
  );
}

export function leadToSamePlace(fd: number, otherFd: number): boolean {
  const [one, other] = [fstatSync(fd), fstatSync(otherFd)];
  return one.dev === other.dev && one.ino === other.ino;
}
