import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Cleaner } from '../../src/text/clean.js';
import { type Random, seededRandom } from '../random.js';

export const MB = 1024 * 1024;
export const GIB = 1024 * MB;
const SEED_BYTES = 4 * MB;

const WORDS =
  'cart user order cache build token parser route queue index stream config worker schema upload'.split(' ');
const words = (random: Random, count: number, glue = ' ') =>
  Array.from({ length: count }, () => random.pick(WORDS)).join(glue);
const path = (random: Random) => `src/${words(random, 3, '/')}.ts`;

function buildLine(random: Random): string {
  const roll = random.below(1000);
  if (roll < 2) return `${path(random)}:${random.below(900)}:3: error: ${words(random, 5)} timed out\n`;
  if (roll < 30) return `warning: ${words(random, 6)} is deprecated\n`;
  if (roll < 400) return `Compiling ${path(random)} v1.${random.below(40)}.${random.below(9)}\n`;
  return `  ok ${random.below(9999)} - ${words(random, 4 + random.below(8))} (${random.below(300)} ms)\n`;
}

/** One piece of each kind of output; an input repeats many different pieces. */
const PIECES = {
  'build log': buildLine,
  'short lines': (random) => `${random.below(10)}\n`,
  'one huge line': (random) => `${words(random, 9)} `,
  'heavy colour': (random) =>
    `${buildLine(random).replace(/\S+/g, (word) => `\x1b[${32 + random.below(5)}m${word}\x1b[0m`)}`,
  redraws: (random) => `\r\x1b[K${words(random, 2)} ${random.below(100)}%${random.below(500) ? '' : '\n'}`,
  CJK: (random) =>
    `${String.fromCodePoint(...Array.from({ length: 25 }, () => 0x4e00 + random.below(3000)))}\n`,
  binary: (random) => Buffer.from(Array.from({ length: 256 }, () => random.below(256))),
  'all errors': (random) => `${path(random)}:${random.below(900)}:1: error: ${words(random, 4)} failed\n`,
  paths: (random) => `${path(random)}\n`,
  diff: (random) =>
    `diff --git a/x b/${path(random)}\n@@ -1,0 +1,40 @@\n${`+${words(random, 8)}\n`.repeat(40)}`,
} satisfies Record<string, (random: Random) => string | Buffer>;

export type Kind = keyof typeof PIECES;
export const KINDS = Object.keys(PIECES) as Kind[];

export function generated(kind: Kind, seed = 1): Buffer {
  const random = seededRandom(seed);
  const pieces: Buffer[] = [];
  for (let bytes = 0; bytes < SEED_BYTES; bytes += pieces.at(-1)?.length ?? 0)
    pieces.push(Buffer.from(PIECES[kind](random)));
  return Buffer.concat(pieces);
}

/** Every `.log` and `.log.gz` under a folder, joined. */
export function logsUnder(folder: string): Buffer {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.log(?:\.gz)?$/.test(name),
  );
  if (names.length === 0) throw new Error(`no .log or .log.gz file under ${folder}`);
  const read = (name: string) => readFileSync(join(folder, name));
  return Buffer.concat(
    names.sort().map((name) => (name.endsWith('.gz') ? gunzipSync(read(name)) : read(name))),
  );
}

export function withoutColour(log: Buffer): Buffer {
  return Buffer.from(new Cleaner().clean(log).toString());
}

/** Repeats `content` to `bytes`. */
export function writeInput(file: string, content: Buffer, bytes: number): string {
  writeFileSync(file, '');
  for (let left = bytes; left > 0; left -= content.length) appendFileSync(file, content.subarray(0, left));
  return file;
}
