import fc from 'fast-check';
import { excerpt } from '../../src/api/excerpt.ts';
import { grep } from '../../src/api/grep.ts';
import { read } from '../../src/api/read.ts';
import { loadCommand } from '../../src/cli/commands/index.ts';
import { buildParser, parseWith } from '../../src/cli/parser.ts';
import { cleanText } from '../../src/text/clean.ts';

export const OPENING_MARKER = /^<<<untrusted_content trust="[\w-]+">>>$/m;
export const CLOSING_MARKER = '<<</untrusted_content>>>';

/** Saves text in a sandbox's store, whatever its size, and gives the reply. */
export function save(box, text, options = {}) {
  return excerpt(text, { env: box.env, cwd: box.cwd, alwaysSave: true, ...options });
}

/** The lines of a reply that start with a line number. */
export function bodyOf(reply) {
  return reply.split('\n').filter((line) => /^\d+[\t:-]/.test(line));
}

export function nextCommand(reply) {
  return /^(?:Next page|Earlier lines): (.*)\n$(?![\s\S])/m.exec(reply)?.[1];
}

/** Runs a line in a real shell, then each next-page command as printed. */
export async function followInShell(box, line) {
  const pages = [];
  for (let next = line; next; next = nextCommand(pages.at(-1))) {
    const { stdout, stderr, exitCode } = await box.sh(next);
    if (exitCode !== 0) throw new Error(`${next}: ${exitCode} ${stderr}`);
    pages.push(stdout);
  }
  return pages;
}

/** The same through the CLI's parser and the library, which is quick enough for a property. */
export async function follow(box, line) {
  const pages = [];
  for (let next = line; next; next = pages.at(-1).next) {
    const [, name, ...words] = next.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    const command = await loadCommand(name);
    const { args, flags } = parseWith(buildParser(command, name), words);
    const options = { ...flags, env: box.env, cwd: box.cwd };
    pages.push(await (name === 'read' ? read(args[0], options) : grep(args[0], args[1], options)));
    if (pages.at(-1).next === next) throw new Error(`no progress at ${next}`);
  }
  return pages;
}

/** The cleaned view, line by line. */
export function viewLines(bytes) {
  const lines = bytes.toString('latin1').split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => cleanText(Buffer.from(line, 'latin1')));
}

const TEXT = [
  'error',
  'err',
  'or',
  'ok ',
  'took 12ms ',
  'é',
  '测试',
  '🧪',
  '\t',
  '\0',
  '\x1b[31m',
  '\x1b[m',
  '\x1b]0;t\x07',
];
const REDRAWS = ['\r', '\r\x1b[K', '\x1b[1G', '\b', '\x1b', '\x9b', '2026-01-02T10:00:00.1234567Z '];
const bytesOf = (pieces) =>
  fc.constantFrom(...pieces.map((piece) => Buffer.from(piece)), Buffer.from([0xff]));

/** A short line of anything that a terminal may be sent. */
export const messyLine = fc.array(bytesOf([...TEXT, ...REDRAWS]), { maxLength: 8 }).map(Buffer.concat);

const longLine = fc
  .tuple(fc.array(bytesOf(TEXT), { minLength: 1, maxLength: 6 }), fc.integer({ min: 30, max: 200 }))
  .map(([pieces, times]) =>
    Buffer.concat(
      Array(times)
        .fill([...pieces, Buffer.from('text ')])
        .flat(),
    ),
  );

const NEWLINE = Buffer.from('\n');

/** A log that is surely text, with short messy lines, long lines, and perhaps no final newline. */
export const messyLog = fc
  .tuple(
    fc.array(fc.oneof({ arbitrary: messyLine, weight: 8 }, longLine), { maxLength: 60, size: 'max' }),
    messyLine,
  )
  .map(([lines, last]) =>
    Buffer.concat([
      Buffer.from('a line of plain text\n'.repeat(40)),
      ...lines.flatMap((line) => [line, NEWLINE]),
      last,
    ]),
  );
