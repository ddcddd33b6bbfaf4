import { dirname, join } from 'node:path';
import { anyMentions } from '../hook/harness-file.js';
import type { Integration } from '../install/integration.js';
import { pluginFile, runWithPlugin } from '../install/plugin.js';
import { folderFrom, pathsIn } from '../locations.js';
import { AFTER_EVENT } from './hook.js';

const PLUGIN = `let runsFirst = true;

// The files of all plugins, if another gets each result before this one. Null if they cannot be listed.
async function otherPluginFiles() {
  if (runsFirst) return [];
  const loaded = Object.keys((await import('node:module')).createRequire(import.meta.url).cache ?? {});
  const others = loaded.filter((path) => !path.endsWith('/plugins/spill.js'));
  return others.length < loaded.length ? others : null;
}

export const SpillPlugin = async ({ directory }) => ({
  async config(config) {
    runsFirst = String([config.plugin?.[0] ?? '/plugins/spill.js'].flat()[0]).endsWith('/plugins/spill.js');
    const { permission } = await ask({ event: 'config', permission: config.permission });
    if (permission) config.permission = permission;
  },
  async 'shell.env'({ sessionID }, { env }) {
    if (sessionID && !process.env.SPILL_SESSION) env.SPILL_SESSION ??= sessionID;
  },
  async 'tool.execute.after'(input, output) {
    if (input.tool !== 'bash' || !output || seen.has(output)) return;
    seen.add(output);
    const plugins = output.metadata?.truncated ? await otherPluginFiles().catch(() => null) : [];
    const reply = await ask({ directory, input, output, plugins });
    if (reply.output) output.output = reply.output;
  },
});
`;

const REHEARSAL = `
  const output = { output: '', metadata: { exit: 3, truncated: true, outputPath: 'sample.txt' } };
  await (await plugin.SpillPlugin({ directory: '.' }))['tool.execute.after']({ tool: 'bash' }, output);
  console.log(output.output);`;

export function describe(project: string | undefined): Integration {
  const folder = project
    ? join(project, '.opencode')
    : join(folderFrom('XDG_CONFIG_HOME', '.config'), 'opencode');
  const target = join(folder, 'plugins/spill.js');
  return {
    target,
    files: [pluginFile('opencode', target, PLUGIN)],
    mayBeEdited: () =>
      anyMentions(
        pathsIn(dirname(target)).filter((path) => path !== target),
        AFTER_EVENT,
      ),
    nextStep: 'It applies from the next start of OpenCode.',
    rehearse: (stage) => runWithPlugin(stage, target, REHEARSAL),
  };
}
