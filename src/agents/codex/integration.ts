import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Integration } from '../install/integration.js';
import { hookCommand } from '../install/launcher.js';
import { folderFrom } from '../locations.js';

const TIMEOUT_SECONDS = 30;

/** No allow rule: in Codex one would run the command outside the sandbox, and reading needs none. */
export function describe(project: string | undefined): Integration {
  const hook = { type: 'command', command: hookCommand('codex'), timeout: TIMEOUT_SECONDS };
  return {
    target: join(project ? join(project, '.codex') : folderFrom('CODEX_HOME', '.codex'), 'hooks.json'),
    settings: {
      allowsComments: false,
      entries: [{ kind: 'hook', path: ['hooks', 'PostToolUse'], value: { matcher: 'Bash', hooks: [hook] } }],
    },
    files: [],
    nextStep: 'Codex skips a new hook until you trust it: start Codex and open /hooks.',
    caveat: 'Codex runs it only once trusted in /hooks',
    rehearse(stage) {
      const item = { type: 'CommandExecution', id: 'call', exit_code: 3, aggregated_output: stage.sample };
      writeFileSync(join(stage.folder, 'transcript.jsonl'), JSON.stringify({ payload: { item } }));
      return stage.runHook(hook.command, {
        hook_event_name: 'PostToolUse',
        tool_name: 'Bash',
        tool_use_id: item.id,
        transcript_path: 'transcript.jsonl',
        tool_response: 'Warning: truncated output\n\n',
      });
    },
  };
}
