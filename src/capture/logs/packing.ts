import { basename } from 'node:path';
import type { Pointer } from '../../store/pointer.js';
import { shellQuote } from '../../text/format.js';
import { type ByteSource, readBytes, unmasked } from '../../text/source.js';

/** A form that a log is saved in, other than plain UTF-8. */
export interface Packing {
  name: string;
  /** Its first bytes, read as Latin-1. */
  start: RegExp;
  /** The filter that turns it into text, for one that spill does not read itself. */
  filter?: string;
}

export const SNIFFED_BYTES = 512;

export const PACKINGS = {
  gzip: { name: 'gzip', start: /^\x1f\x8b/ },
  'utf-16le': { name: 'UTF-16', start: /^\xff\xfe/ },
  'utf-16be': { name: 'UTF-16', start: /^\xfe\xff/ },
  docker: { name: "Docker's json-file", start: /^\{"log":"(?:[^"\\]|\\.)*(?:",\s?"stream":|\\?$)/ },
  zip: { name: 'a zip archive', start: /^PK(?:\x03\x04|\x05\x06)/, filter: 'funzip' },
  zstd: { name: 'zstd', start: /^\x28\xb5\x2f\xfd/, filter: 'zstd -dc' },
  xz: { name: 'xz', start: /^\xfd7zXZ\0/, filter: 'xz -dc' },
  bzip2: { name: 'bzip2', start: /^BZh[1-9]1AY&SY/, filter: 'bzip2 -dc' },
  tar: { name: 'a tar archive', start: /^[\s\S]{257}ustar[\0 ]/, filter: 'tar -xOf -' },
  bareUtf16le: {
    name: 'UTF-16 without a byte-order mark',
    start: /^(?:[\t-~]\0){16}/,
    filter: 'iconv -f UTF-16LE -t UTF-8',
  },
  bareUtf16be: {
    name: 'UTF-16 without a byte-order mark',
    start: /^(?:\0[\t-~]){16}/,
    filter: 'iconv -f UTF-16BE -t UTF-8',
  },
  // "first line\nsecond line\n…, with no real line end.
  jsonString: {
    name: 'one JSON string',
    start: /^"(?=(?:[^"\\\n]|\\.)*?\\n)(?:[^"\\\n]|\\.)*(?:\\?|"\s*)$/,
    filter: 'jq -r .',
  },
} as const satisfies Record<string, Packing>;

/** Undefined for plain text, and for binary of any other kind. */
export function packingOf(bytes: Buffer): Packing | undefined {
  const start = bytes.toString('latin1', 0, SNIFFED_BYTES);
  return Object.values(PACKINGS).find((packing) => packing.start.test(start));
}

const packingOfSource = (source: ByteSource) => packingOf(readBytes(unmasked(source), 0, SNIFFED_BYTES));

/** Whether an output is unreadable as it stands, and `spill show` can make text of it. */
export function isReadablePacking(source: ByteSource): boolean {
  const packing = packingOfSource(source);
  return packing !== undefined && !packing.filter && packing !== PACKINGS.docker;
}

/** For an output that is packed: what it is, and the command that reads it. */
export function packingNote(source: ByteSource, saved: Pointer | undefined): string | undefined {
  const packing = packingOfSource(source);
  if (!packing || packing === PACKINGS.docker || packing === PACKINGS.jsonString) return undefined;
  if (!saved?.ref) return `It is ${packing.name}.`;
  const { program, ref } = saved;
  const copy = shellQuote(`${basename(saved.path)}.zip`);
  // A filter would give only an archive's first file.
  const unpacking =
    packing === PACKINGS.zip
      ? `> ${copy} && ${program} show ${copy}`
      : `| ${packing.filter} | ${program} show`;
  const command = packing.filter ? `${program} read ${ref} --raw ${unpacking}` : `${program} show ${ref}`;
  return `It is ${packing.name}; \`${command}\` reads it.`;
}
