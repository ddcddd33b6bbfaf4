import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Integration } from '../install/integration.js';
import { hookCommand, SIGNATURE } from '../install/launcher.js';
import { folderFrom } from '../locations.js';

const RUN_PLUGIN = `
  const { SpillPlugin } = await import('./plugin.mjs');
  const output = { output: '', metadata: { exit: 3, truncated: true, outputPath: 'sample.txt' } };
  await (await SpillPlugin({ directory: '.' }))['tool.execute.after']({ tool: 'bash', sessionID: 'doctor' }, output);
  console.log(output.output);`;

export function describe(project: string | undefined): Integration {
  const folder = project
    ? join(project, '.opencode')
    : join(folderFrom('XDG_CONFIG_HOME', '.config'), 'opencode');
  const target = join(folder, 'plugins/spill.js');
  return {
    target,
    files: [{ path: target, content: pluginSource(), mode: 0o644 }],
    nextStep: 'It applies from the next start of OpenCode.',
    rehearse(stage) {
      copyFileSync(target, join(stage.folder, 'plugin.mjs'));
      return stage.run(process.execPath, ['--input-type=module', '--eval', RUN_PLUGIN]);
    },
  };
}

/** The plugin only carries messages, so that it needs no update with spill, and cannot fail a call without it. */
function pluginSource(): string {
  return `// ${SIGNATURE}. Replaces shell output that OpenCode would cut with an excerpt from spill.
import { execFile } from 'node:child_process';

const HOOK = ${JSON.stringify(hookCommand('opencode'))};

const ask = (payload) =>
  new Promise((resolve) => {
    const hook = execFile('/bin/sh', ['-c', HOOK], { timeout: 60_000 }, (_error, reply) => resolve(reply));
    hook.stdin.on('error', () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));

// The user and the project may each have a copy of this plugin.
const seen = (globalThis[Symbol.for('spill.seen')] ??= new WeakSet());

export const SpillPlugin = async ({ directory }) => ({
  async config(config) {
    const { permission } = await ask({ event: 'config', permission: config.permission });
    if (permission) config.permission = permission;
  },
  async 'shell.env'({ sessionID }, { env }) {
    if (sessionID && !process.env.SPILL_SESSION) env.SPILL_SESSION ??= sessionID;
  },
  async 'tool.execute.after'(input, output) {
    if (input.tool !== 'bash' || !output || seen.has(output)) return;
    seen.add(output);
    const reply = await ask({ directory, input, output });
    if (reply.output) output.output = reply.output;
  },
});
`;
}
