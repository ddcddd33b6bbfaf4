import { readingCommands } from '../grants.js';
import { readHarnessSetting } from '../harness-settings.js';
import type { Integration, OwnFile } from '../install/integration.js';
import { agentPrograms, hookCommand, SIGNATURE } from '../install/launcher.js';
import { projectSettingsFile, settingsFiles, userPath } from './locations.js';
import { sessionNotesFolder } from './session.js';

const TIMEOUT_MS = 30_000;

export function describe(project: string | undefined): Integration {
  const hook = { name: 'spill', type: 'command', command: hookCommand('gemini'), timeout: TIMEOUT_MS };
  return {
    target: project ? projectSettingsFile(project) : userPath('settings.json'),
    settings: {
      format: 'jsonc',
      entries: [
        {
          kind: 'hook',
          path: ['hooks', 'AfterTool'],
          value: { matcher: 'run_shell_command', hooks: [hook] },
        },
      ],
    },
    files: [policyFile()],
    obstacle() {
      const setting = (key: string) =>
        readHarnessSetting(settingsFiles(project ?? process.cwd()), 'hooksConfig', key);
      const isListed = [setting('disabled')].flat().includes(hook.name);
      if (setting('enabled') !== false && !isListed) return undefined;
      return `hooksConfig.${isListed ? 'disabled' : 'enabled'} in the settings turns the hook off. Take that out.`;
    },
    nextStep: `It applies from the next start of Gemini CLI${project ? ', if this folder is trusted' : ''}.`,
    stateFolder: sessionNotesFolder(),
    rehearse: (stage) =>
      stage.runHook(hook.command, {
        hook_event_name: 'AfterTool',
        tool_name: 'run_shell_command',
        tool_response: {
          llmContent: `<untrusted_context>\nOutput: ${stage.sample}Exit Code: 3\n</untrusted_context>`,
        },
      }),
  };
}

/** Always the user's: Gemini CLI ignores a project's policies, and `tools.allowed` would outrank their deny rules. */
function policyFile(): OwnFile {
  const content = `# ${SIGNATURE}. These commands open only outputs that spill has saved.
# The priority is the lowest, so that each of your own rules wins.
[[rule]]
toolName = "run_shell_command"
commandPrefix = ${JSON.stringify(readingCommands(agentPrograms()))}
decision = "allow"
priority = 0
# Not yolo: there, a rule that names a command would make its redirections need approval.
modes = ["default", "autoEdit", "plan"]
`;
  return { path: userPath('policies/spill.toml'), content, mode: 0o644 };
}
