import { SpillError } from './errors.js';
import { oneLine } from './text/format.js';
import { hashOf } from './text/hash.js';

const MAX_ID_BYTES = 160;
export const MAX_FILE_NAME_BYTES = 200;

// Elsewhere a colon stays, because hosts' ids have them: `functions.search:0`.
const FORBIDDEN_ON_WINDOWS = process.platform === 'win32' ? /[<>:"|?*]|\.$/ : /[<>"|?*]/;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)\d)(?:\.|$)/i;

/** What any store may hold: one path segment that is not hidden and prints on one line. */
export function isStoredName(name: unknown, maxBytes = MAX_ID_BYTES): name is string {
  return (
    typeof name === 'string' &&
    /^(?!\.)[^\0-\x20\x7f-\x9f/\\`]+$/.test(name) &&
    Buffer.byteLength(name) <= maxBytes
  );
}

/** A new name, which every platform can hold and which cannot pass for an option. */
export function isValidId(id: unknown): id is string {
  if (!isStoredName(id) || id.startsWith('-') || FORBIDDEN_ON_WINDOWS.test(id)) return false;
  return process.platform !== 'win32' || !WINDOWS_DEVICE.test(id);
}

export function checkId(name: string, id: unknown): string {
  if (isValidId(id)) return id;
  throw new SpillError(
    'INVALID_ID',
    (spell) =>
      `${spell(name)} needs an id of 1 to ${MAX_ID_BYTES} bytes with no slash, space or leading "." or "-", and nothing that Windows forbids in a file name, got "${oneLine(String(id), 60)}". Try build-1.`,
  );
}

/** A model's id for a tool call is never typed as an argument, so it may start with `-`. */
export function checkToolCallId(name: string, id: unknown): string {
  return typeof id === 'string' && isValidId(id.replace(/^-/, '_')) ? id : checkId(name, id);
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
