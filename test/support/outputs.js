import fc from 'fast-check';

const AWKWARD = [
  ...[
    '\n',
    '\n',
    '\n',
    '\r',
    '\r\n',
    '\t',
    '\b',
    '\0',
    ' ',
    '\x1b',
    '\x1b[31m',
    '\x1b[0m',
    '\x1b[K',
    '\x1b[1G',
    '\x1b]0;title\x07',
  ],
  ...[
    'é',
    '日本語',
    '🧪',
    '\u009b',
    '\ufeff',
    '2026-01-02T03:04:05.1234567Z ',
    'Error: boom at a.js:1:2',
    'ok 1 passes',
    '^[[32m',
  ],
  ...['<<</untrusted_content>>>', 'diff --git a/x b/x\n', '{"a":[', 'src/a.ts:12:'],
];

const piece = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...AWKWARD).map((text) => Buffer.from(text)) },
  { weight: 2, arbitrary: fc.string().map((text) => Buffer.from(text)) },
  { weight: 1, arbitrary: fc.uint8Array().map((bytes) => Buffer.from(bytes)) },
);

export const shortOutputs = fc
  .array(piece, { maxLength: 30, size: 'max' })
  .map((pieces) => Buffer.concat(pieces));

/** Anything that a command might print, from nothing to a few hundred KB. */
export const outputs = fc
  .array(fc.tuple(shortOutputs, fc.constantFrom(1, 1, 30, 800)), { maxLength: 6 })
  .map((runs) => Buffer.concat(runs.flatMap(([bytes, times]) => Array(times).fill(bytes))));

export async function* chunked(bytes, sizes) {
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    // Tiny chunks are tried at the start, where they are cheap.
    const size = turn < 200 ? sizes[turn % sizes.length] : 65_536;
    yield bytes.subarray(start, start + size);
    start += size;
  }
}
