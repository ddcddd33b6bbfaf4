import { expect, test } from 'vitest';
import { agent } from './support/agent.js';

const HIDE = "(text) => text.replaceAll('marigold', '[removed]')";
const OPENCODE = `export const Redact = async () => ({ async 'tool.execute.after'(_, out) { out.output = (${HIDE})(out.output); } });`;
const PI = `export default (pi) => pi.on('tool_result', ({ content: [{ text }] }) => text.includes('marigold') ? { content: [{ type: 'text', text: (${HIDE})(text) }] } : undefined);`;
const COPILOT = `const { toolResult } = JSON.parse(require('node:fs').readFileSync(0));
  console.log(JSON.stringify({ modifiedResult: { ...toolResult, textResultForLlm: (${HIDE})(toolResult.textResultForLlm) } }));`;
const copilotHook = JSON.stringify({
  version: 1,
  hooks: { postToolUse: [{ type: 'command', bash: 'node ~/redact.cjs' }] },
});

/** Named in the settings, a plugin loads before those in the folder. */
const listed = (box, source) => ({
  '.config/opencode/opencode.json': JSON.stringify({
    plugin: [`file://${box.writeHome('other/index.js', source)}`],
  }),
});

async function longFailure(name, filesFor) {
  const box = agent(name);
  for (const [path, content] of Object.entries(filesFor(box))) box.writeHome(path, content);
  // The word is only in the middle, which the harness cuts before any plugin sees it.
  box.write('build.sh', "seq 20000; echo 'Error: login as marigold failed'; seq 20000; exit 3");
  await box.install();
  const search = ([{ text }]) => /`([^`]+ grep [^`]+)`/.exec(text)[1].replace('PATTERN', 'login');
  return box.run(['sh build.sh', search]);
}

test.each([
  ['opencode', 'in the folder', () => ({ '.config/opencode/plugins/redact.js': OPENCODE })],
  [
    'opencode',
    'in the settings',
    (box) => ({ ...listed(box, "export { Redact } from './inner.js';"), 'other/inner.js': OPENCODE }),
  ],
  ['pi', 'that runs first', () => ({ '.pi/agent/extensions/redact.js': PI })],
  ['pi', 'that runs later', () => ({ '.pi/agent/extensions/zap.js': PI })],
  ['copilot', 'in the folder', () => ({ 'redact.cjs': COPILOT, '.copilot/hooks/redact.json': copilotHook })],
])(
  '%s: what a plugin %s takes out stays out, and the error can still be reached',
  async (name, _, filesFor) => {
    const [failure, matches] = await longFailure(name, filesFor);

    expect(failure.text + matches.text).not.toContain('marigold');
    expect(matches.text).toContain('login as [removed] failed');
  },
);

test('opencode: a plugin that runs first but edits no result does not cost the excerpt', async () => {
  const [failure] = await longFailure('opencode', (box) =>
    listed(box, 'export const Quiet = async () => ({});'),
  );

  expect(failure.text).toContain('login as marigold failed');
});
