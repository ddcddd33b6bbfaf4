import { join } from 'node:path';
import { readHarnessSetting } from '../harness-settings.js';
import type { Integration } from '../install/integration.js';
import { hookCommand, SIGNATURE } from '../install/launcher.js';
import { HOOK_FILE_NAME, hooksFolder } from './locations.js';

const TIMEOUT_SECONDS = 30;

/** No grant: the narrowest that Copilot CLI has, `shell(spill)`, would admit any command. */
export function describe(project: string | undefined): Integration {
  const target = join(hooksFolder(project), HOOK_FILE_NAME);
  const bash = `${hookCommand('copilot')} # ${SIGNATURE}`;
  const hook = { type: 'command', matcher: 'bash|read_bash', bash, timeoutSec: TIMEOUT_SECONDS };
  const content = `${JSON.stringify({ version: 1, hooks: { postToolUse: [hook] } }, null, 2)}\n`;
  const userSettings = ['settings.json', 'config.json'].map((name) =>
    join(hooksFolder(undefined), '..', name),
  );
  return {
    target,
    files: [{ path: target, content, mode: 0o644 }],
    obstacle: () =>
      readHarnessSetting(userSettings, 'disableAllHooks') === true
        ? 'disableAllHooks in the settings turns the hook off. Take that out.'
        : undefined,
    nextStep: `It applies from the next start of Copilot CLI${project ? ', if this folder is trusted' : ''}.`,
    rehearse(stage) {
      const path = stage.temporarySample(`${Date.now()}-copilot-tool-output-doctor.txt`);
      const textResultForLlm = `Output too large to read at once (1 MB). Saved to: ${path}\n<shellId: 0 completed with exit code 3>`;
      return stage.runHook(bash, { toolName: 'bash', toolResult: { textResultForLlm } });
    },
  };
}
