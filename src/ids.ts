import { SpillError } from './errors.js';
import { oneLine } from './text/format.js';
import { hashOf } from './text/hash.js';

const MAX_ID_BYTES = 160;
export const MAX_FILE_NAME_BYTES = 200;

/** One path segment that is not hidden, cannot pass for an option, and prints on one line. */
export function isValidId(id: unknown, maxBytes = MAX_ID_BYTES): id is string {
  return (
    typeof id === 'string' &&
    /^(?![.-])[^\0-\x20\x7f-\x9f/\\`]+$/.test(id) &&
    Buffer.byteLength(id) <= maxBytes
  );
}

export function checkId(name: string, id: unknown): string {
  if (isValidId(id)) return id;
  throw new SpillError(
    'INVALID_ID',
    (spell) =>
      `${spell(name)} needs an id of 1 to ${MAX_ID_BYTES} bytes with no slash, space or leading "." or "-", got "${oneLine(String(id), 60)}". Try build-1.`,
  );
}

/** Short, so that it costs few tokens. It need not be secret, and a clash is retried. */
export function randomCallId(): string {
  const pick = (characters: string) => characters[Math.floor(Math.random() * characters.length)];
  // A leading letter keeps it from being read as a number.
  return (
    pick('abcdefghjkmnpqrstuvwxyz') +
    Array.from({ length: 5 }, () => pick('abcdefghjkmnpqrstuvwxyz23456789')).join('')
  );
}

/** A short, stable digest. Loading `node:crypto` would slow every start. */
export function shortHash(text: string): string {
  return (hashOf(Buffer.from(text).toString('latin1')) >>> 0).toString(36);
}
