import { closeSync, ftruncateSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { MB, writeInput } from './inputs.js';
import { heading, report } from './report.js';
import type { Job, Rig } from './rig.js';

const SESSION = 'bench';

/** Calls each integration as its harness would. They are installed in the rig's own home. */
export function benchIntegrations(rig: Rig, log: Buffer): void {
  heading('Integrations');
  for (const harness of ['claude', 'codex'])
    rig.once({ ...rig.spill('install', harness), env: { SHELL: '/bin/bash' } });
  const installed = (name: string) => join(rig.env.HOME, '.local/share/spill', name);
  const tasks = rig.path(`claude-${process.getuid?.()}/project/${SESSION}/tasks`);
  mkdirSync(tasks, { recursive: true });
  const output = openSync(join(tasks, 'call.output'), 'a');

  const jobsFor = (bytes: number): Record<string, Job> => {
    const text = log.toString('utf8', 0, bytes);
    const file = writeInput(rig.path(`output-${bytes}`), log, bytes);
    const line = bytes ? `cat ${file}; false` : 'true';
    const hook = (harness: string, payload: object): Job => ({
      argv: [installed('spill'), 'hook', harness],
      input: JSON.stringify({
        session_id: SESSION,
        cwd: rig.folder,
        tool_input: { command: 'make' },
        ...payload,
      }),
      prepare: () => rig.remove('store'),
    });
    return {
      'Claude Code': {
        argv: [installed('claude/bin/bash'), '-c', `true && eval '${line}' && pwd -P >| /dev/null`],
        env: { CLAUDE_CODE_TMPDIR: rig.folder, CLAUDE_CODE_SESSION_ID: SESSION },
        output,
        statuses: [0, 1],
        prepare() {
          rig.remove('store');
          ftruncateSync(output, 0);
        },
      },
      'Gemini CLI': hook('gemini', {
        hook_event_name: 'AfterTool',
        tool_name: 'run_shell_command',
        tool_response: {
          llmContent: `<untrusted_context>\nOutput: ${text}\nExit Code: 1\n</untrusted_context>`,
        },
      }),
      OpenCode: hook('opencode', {
        input: { tool: 'bash', sessionID: SESSION, args: { command: 'make' } },
        output: {
          output: text.slice(-50_000),
          metadata: { exit: 1, truncated: bytes > 0, outputPath: bytes ? file : undefined },
        },
      }),
      Codex: {
        argv: ['/bin/bash', '-c', line],
        env: {
          BASH_ENV: installed('codex/.zshenv'),
          SHLVL: '2',
          CODEX_TOOL_CALL_ID: 'exec-1',
          CODEX_THREAD_ID: SESSION,
        },
        statuses: [0, 1],
        prepare: () => rig.remove('store'),
      },
    };
  };

  const { 'Claude Code': claude, ...small } = jobsFor(0);
  const [node, underClaude] = rig.compare([{ argv: [process.execPath, '-e', '0'] }, claude as Job], 41);
  report('Claude Code, a small command', underClaude, 'node -e 0', node, { ratio: 0.5 });
  const [bare, ...timings] = rig.compare([rig.spill('--', 'true'), ...Object.values(small)], 41);
  for (const [index, timing] of timings.entries()) {
    report(`${Object.keys(small)[index]}, a small command`, timing, 'spill -- true', bare, { ratio: 1 });
  }
  const [usual, large] = [jobsFor(MB), jobsFor(10 * MB)];
  for (const name of Object.keys(usual)) {
    const [reference, timing] = rig.compare([usual[name] as Job, large[name] as Job], 3);
    // Otherwise the hook did not understand the payload, and did no work.
    rig.once({ ...rig.spill('read', '--session', SESSION), statuses: [0] });
    report(`${name}, a failure of 10 MB`, timing, '1 MB', reference, { ratio: 13 });
  }
  closeSync(output);
}
