import { bestEffort } from '../../errors.js';
import { isDistinctive } from './environment.js';
import { GRAM_BYTES } from './gram-sieve.js';
import type { Secret } from './mask.js';
import { unescapeMaskValue } from './mask-commands.js';

export const ADD_MASK_NAME = 'add-mask value';
/** A longer value is sought in pieces, so that a small margin round any part of an output holds a whole one. */
const MAX_PIECE_LENGTH = 1024;

/** The ways in which a secret may be printed: as it is, a line at a time, in a JSON string, or in a URL. */
export function printedForms({ name, value }: Secret): Secret[] {
  // Whoever calls add-mask means it, even for a word. But `{` and `-----END …` are in many a secret of several lines.
  const wholes = [value, ...(name === ADD_MASK_NAME ? [unescapeMaskValue(value)] : [])].map((text) =>
    text.trim(),
  );
  const lines = wholes.flatMap((text) => {
    const ownLines = text.split(/\s{0,200}[\r\n]\s*/);
    return ownLines.length === 1 ? ownLines : ownLines.filter((line) => isSecretLine(line, name));
  });
  const forms = lines.flatMap((line) => [
    line,
    JSON.stringify(line).slice(1, -1),
    bestEffort(() => encodeURIComponent(line)) ?? line,
  ]);
  return [...new Set(forms)]
    .flatMap(pieces)
    .filter((form) => form.length >= GRAM_BYTES)
    .map((form) => ({ name, value: form }));
}

function isSecretLine(line: string, name: string): boolean {
  return !line.startsWith('-----') && (name === ADD_MASK_NAME || isDistinctive(line));
}

/** The pieces overlap, so that their masks join into one. */
function pieces(text: string): string[] {
  if (text.length <= MAX_PIECE_LENGTH) return [text];
  const characters = [...text];
  const step = MAX_PIECE_LENGTH / 2;
  return Array.from({ length: Math.max(1, Math.ceil(characters.length / step) - 1) }, (_, piece) =>
    characters.slice(piece * step, piece * step + MAX_PIECE_LENGTH).join(''),
  );
}
