import { join } from 'node:path';
import type { Integration } from '../install/integration.js';
import { hookCommand } from '../install/launcher.js';
import { folderFrom } from '../locations.js';

const TIMEOUT_SECONDS = 30;

/** No allow rule: in Codex one would run the command outside the sandbox, and reading needs none. */
export function codexIntegration(project: string | undefined): Integration {
  const hook = { type: 'command', command: hookCommand('codex'), timeout: TIMEOUT_SECONDS };
  return {
    target: join(project ? join(project, '.codex') : folderFrom('CODEX_HOME', '.codex'), 'hooks.json'),
    settings: {
      allowsComments: false,
      entries: [{ kind: 'hook', path: ['hooks', 'PostToolUse'], value: { matcher: 'Bash', hooks: [hook] } }],
    },
    files: [],
    nextStep: 'Codex skips a new hook until you trust it: start Codex and open /hooks.',
  };
}
