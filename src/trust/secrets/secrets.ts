// Masking keeps secrets out of replies, while the saved file keeps every byte. There are two sorts of secret. One of
// a well-known *format* can be recognised by anyone. A *known value*, from a variable, the command or `add-mask`,
// cannot, so the recorder's *watcher* notes one *place* of each in the record, and a reader learns it from there.
import { type ByteSource, bufferSource, readBytes } from '../../text/source.js';
import { withoutColours } from './colours.js';
import { maskCommand } from './command.js';
import { isDistinctive, secretsInEnvironment } from './environment.js';
import { findFormats } from './formats.js';
import { printedForms } from './forms.js';
import { KnownValues } from './known-values.js';
import { type Secret, type SecretSpan, withMasks } from './mask.js';
import { MaskedSource } from './masked-source.js';
import { MAX_SECRETS, SecretWatcher } from './watcher.js';

const NAMED_SECRETS = 3;
const MAX_PLACE_BYTES = 256 * 1024;

/** For a new output: its command as it may be stored, and a watcher that knows the secrets of both. */
export function watchForSecrets(
  command: string | undefined,
  env: NodeJS.ProcessEnv,
): { command: string | undefined; watcher: SecretWatcher } {
  // A host that gives the command another environment still has its own secrets to keep.
  const inEnvironment = [...new Set([env, process.env])].flatMap(secretsInEnvironment);
  const inCommand = command === undefined ? undefined : maskCommand(command, inEnvironment);
  return {
    command: inCommand?.masked,
    watcher: new SecretWatcher([...inEnvironment, ...(inCommand?.secrets ?? [])]),
  };
}

/** For a command that was stored before commands were masked. One that is masked already stays as it is. */
export function maskStoredCommand(command: string, env: NodeJS.ProcessEnv): string {
  return maskCommand(command, secretsInEnvironment(env)).masked;
}

/** A saved output, masked by the places in its record. */
export function maskByPlaces(source: ByteSource, places: SecretSpan[], more: Secret[] = []): ByteSource {
  const secrets = [...secretsAt(source, places), ...more.filter(({ value }) => isDistinctive(value))];
  return new MaskedSource(source, new KnownValues(secrets.flatMap(printedForms)));
}

/** The values that stand at a record's places. `source` is unmasked. */
export function secretsAt(source: ByteSource, places: SecretSpan[]): Secret[] {
  return places
    .filter(({ start, end }) => end <= source.size && end - start <= MAX_PLACE_BYTES)
    .map(({ name, start, end }) => ({
      name,
      value: withoutColours(readBytes(source, start, end).toString()).text,
    }));
}

/** A filter for text that does not come through an output's view, such as a message that quotes its caller. */
export function maskerOf(env: NodeJS.ProcessEnv, more: Secret[] = []): (text: string) => string {
  const known = new KnownValues([...secretsInEnvironment(env), ...more].flatMap(printedForms));
  return (text) => {
    const source = new MaskedSource(bufferSource(Buffer.from(text)), known);
    return maskText(readBytes(source, 0, source.size).toString());
  };
}

/** The last step for cleaned text: masks a format that only cleaning has put together, and trims the masks' padding. */
export function maskText(text: string): string {
  return withMasks(text, findFormats(text));
}

/** Adds a note that names the known values, since a mask may be too short to do it. */
export function withMaskingNote<T extends { secrets?: SecretSpan[]; notes?: string[] }>(record: T): T {
  const { secrets = [], notes = [] } = record;
  const names = [...new Set(secrets.map(({ name }) => name))];
  if (names.length === 0) return record;
  const more = names.length > NAMED_SECRETS ? ` and ${names.length - NAMED_SECRETS} more` : '';
  const limit =
    secrets.length >= MAX_SECRETS ? ' There were too many values, so later ones are not masked.' : '';
  return {
    ...record,
    notes: [...notes, `Masked: ${names.slice(0, NAMED_SECRETS).join(', ')}${more}.${limit}`],
  };
}
