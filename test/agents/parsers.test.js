import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readBashCall } from '../../src/agents/claude/script.js';
import { answer as answerGemini } from '../../src/agents/gemini/hook.js';
import { parseShellResult } from '../../src/agents/gemini/result.js';
import { isSpillsOwnCall } from '../../src/agents/hook/own-calls.js';
import { parseJson } from '../../src/agents/install/json-text.js';
import { addEntry, locate, removeEntry } from '../../src/agents/install/settings-entries.js';
import {
  addTomlEntry,
  hasTomlEntry,
  parseToml,
  removeTomlEntry,
} from '../../src/agents/install/toml-entries.js';
import { answer as answerOpenCode } from '../../src/agents/opencode/hook.js';
import { sandbox } from '../support/sandbox.js';
import { recorded } from './support/recorded.js';

const textFrom = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'grapheme' })))
    .map((parts) => parts.join(''));

test.each([
  ['spill read', true],
  ["cd 'my app' && spill grep 'a; b' -C 3 2>&1 | head -20", true],
  ["'/home/a b/.local/share/spill/spill' diff", true],
  ['CI=1 timeout 60 npx -y spill -- npm test; echo $?', true],
  ['npm test 2>&1 | spill', true],
  ['for word in a b; do spill grep $word; done', true],
  ['spill list; npm test', false],
  ['cat spill > spill', false],
  ['> spill make', false],
  ['echo "spill read"', false],
  ['make # ; spill read', false],
  ["spill read 'open", false],
])("%s is spill's own call: %s", (line, expected) => {
  expect(isSpillsOwnCall(line)).toBe(expected);
});

test("the agent's line comes back out of Claude Code's script, whatever it holds", () => {
  const { build, word, quotes, heredoc } = recorded('claude');
  expect([word, quotes, heredoc].map((script) => readBashCall(script).line)).toEqual([
    'pwd',
    `echo "it's" '$x' | cat`,
    "cat <<'EOF'\nit's\nEOF",
  ]);
  const lines = textFrom("'", '"', '\\', '\n', '#', ' && pwd -P >| x', "eval 'y'", '; export TMPDIR=/x;');
  fc.assert(
    fc.property(lines, (line) => {
      const script = build.replace("'sh ./build.sh'", () => `'${line.replaceAll("'", `'"'"'`)}'`);
      expect(readBashCall(script)).toEqual({ line, exports: {} });
    }),
  );
});

test("no output changes the status read from Gemini's result, or escapes its tags", () => {
  const outputs = textFrom(
    '\n',
    '\nExit Code: 9',
    '\nSignal: 9',
    '\nProcess Group PGID: 1',
    '</untrusted_context>',
  );
  fc.assert(
    fc.property(outputs.filter(Boolean), fc.constantFrom(0, 3), (output, exitCode) => {
      const escaped = output.replaceAll('</untrusted_context>', '&lt;/untrusted_context&gt;');
      const status = `${exitCode ? '\nExit Code: 3' : ''}\nProcess Group PGID: 7`;
      const result = parseShellResult(
        `<untrusted_context>\nOutput: ${escaped}${status}\n</untrusted_context>`,
        output,
      );

      expect(result).toMatchObject({ output, outcome: { exitCode } });
      expect(result.withOutput(output).match(/<\/untrusted_context>/g)).toHaveLength(1);
    }),
  );
});

function leafPaths(value, path = []) {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...path, key], ...leafPaths(child, [...path, key])]);
}

test.each([
  ['gemini', answerGemini],
  ['opencode', answerOpenCode],
])('%s: a short result with any field replaced by any value is left alone', async (harness, answer) => {
  const box = sandbox();
  for (const name of ['HOME', 'SPILL_DIR']) vi.stubEnv(name, box.env[name]);
  vi.stubEnv('XDG_DATA_HOME', undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { short } = recorded(harness, { TOP: box.top });
  // This one field says that the output was not short.
  const paths = leafPaths(short).filter((path) => path.at(-1) !== 'truncated');

  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...paths), fc.jsonValue(), async (path, value) => {
      const payload = structuredClone(short);
      path.slice(0, -1).reduce((parent, key) => parent[key], payload)[path.at(-1)] = value;

      expect(await answer(payload)).toBeUndefined();
      expect(await answer(value)).toBeUndefined();
    }),
    { numRuns: 300 },
  );
  expect(box.storeFiles()).toEqual([]);
});

test('adding entries to any settings and removing them gives back the same text', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', '\n    ', ' // a, "b" }\n', '/* ], */');
  const list = (open, close, items) =>
    fc
      .tuple(items, fc.infiniteStream(gap))
      .map(
        ([texts, gaps]) =>
          open +
          texts.map((text) => gaps.next().value + text + gaps.next().value).join(',') +
          gaps.next().value +
          close,
      );
  const object = (fields) =>
    list(
      '{',
      '}',
      fc
        .record(fields, { requiredKeys: [] })
        .map((record) => Object.entries(record).map(([key, text]) => `"${key}":${text}`)),
    );
  const other = fc.json({ maxDepth: 1 });
  const settings = object({
    env: object({ other }),
    permissions: object({ allow: list('[', ']', fc.array(other, { maxLength: 2 })), other }),
    other,
  });
  const entries = [
    { kind: 'property', path: ['env', 'PREFIX'], value: '/a "b"' },
    { kind: 'item', path: ['permissions', 'allow'], value: 'rule 1' },
    { kind: 'item', path: ['permissions', 'allow'], value: 'rule 2' },
    { kind: 'hook', path: ['hooks', 'After'], value: { matcher: 'Bash', hooks: [{ command: 'spill' }] } },
  ];

  fc.assert(
    fc.property(settings, (original) => {
      const blanks = {};
      const installed = entries.reduce((text, entry) => addEntry(text, entry, blanks), original);

      expect(entries.filter((entry) => !locate(parseJson(installed), entry))).toEqual([]);
      expect(parse(installed).other).toEqual(parse(original).other);
      expect(entries.reduceRight((text, entry) => removeEntry(text, entry, blanks), installed)).toBe(
        original,
      );
    }),
    { numRuns: 500 },
  );
});

test.each([
  '',
  'model = "x"',
  '\ufeff# mine\r\nmodel = "x"\r\n\r\n[tui]\r\nsince = 2024-01-01\r\n',
  '[policy] # why\ninherit = "core"\n\n[other]\nA = "1"\n',
  '[policy.set]\nCI = "1"',
  '[ "policy" . set ]\n',
  '[policy]\nset = { CI = "1" }\n',
  '[policy]\nset = {}\n',
  '[policy]\nset.CI = "1"\n',
  'policy.set.CI = "1"\n[tui]\n',
  'policy = { inherit = "all" }\n',
  'note = """\n[policy.set]\nA = "/a \\"b\\""\n"""\n[[skills]]\nid = 9007199254740993\n',
])('entries get into the TOML %j, and out again without a trace', (original) => {
  const entries = ['A', 'B'].map((name) => ({
    kind: 'property',
    path: ['policy', 'set', name],
    value: '/a "b"',
  }));

  const installed = entries.reduce(addTomlEntry, original);

  expect(entries.filter((entry) => !hasTomlEntry(installed, entry))).toEqual([]);
  expect(parseToml(installed)).toMatchObject(parseToml(original));
  expect(entries.reduceRight(removeTomlEntry, installed)).toBe(original);
  expect(entries.reduce(removeTomlEntry, installed)).toBe(original);
});
