// Each plays a harness's part: it calls the installed integration about a long failure, and gives the reply.
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withFile } from '../../store/private-files.js';
import { prefixPath } from '../claude/prefix.js';
import type { Harness } from '../harnesses.js';
import { hookCommand } from '../install/launcher.js';
import { CHECK_TIMEOUT_MS } from './scratch.js';

export const SAMPLE_ERROR = 'Error: this failure is a rehearsal';
const SAMPLE = `${'a step that went well\n'.repeat(10_000)}${SAMPLE_ERROR}\n`;
const SESSION = 'doctor';

const RUN_PLUGIN = `
  const { SpillPlugin } = await import('./plugin.mjs');
  const output = { output: '', metadata: { exit: 3, truncated: true, outputPath: 'sample.txt' } };
  await (await SpillPlugin({ directory: '.' }))['tool.execute.after']({ tool: 'bash', sessionID: '${SESSION}' }, output);
  console.log(output.output);`;

function run(folder: string, program: string, args: string[], options: SpawnSyncOptions = {}): string {
  writeFileSync(join(folder, 'sample.txt'), SAMPLE);
  const env = { ...process.env, ...options.env, SPILL_DIR: join(folder, 'store') };
  return String(spawnSync(program, args, { cwd: folder, timeout: CHECK_TIMEOUT_MS, ...options, env }).stdout);
}

function runHook(folder: string, harness: Harness, payload: object): string {
  return run(folder, '/bin/sh', ['-c', hookCommand(harness)], { input: JSON.stringify(payload) });
}

export const REHEARSALS: Record<Harness, (folder: string, target: string) => string> = {
  claude(folder) {
    const tasks = join(folder, `claude-${process.getuid?.()}`, 'project', SESSION, 'tasks');
    mkdirSync(tasks, { recursive: true });
    const outputPath = join(tasks, 'sample.output');
    const env = { CLAUDE_CODE_TMPDIR: folder, CLAUDE_CODE_SESSION_ID: SESSION };
    const script = "eval 'cat sample.txt; exit 3' && pwd -P >| cwd";
    withFile(openSync(outputPath, 'a'), (fd) =>
      run(folder, prefixPath(), [script], { env, stdio: ['ignore', fd, fd] }),
    );
    return readFileSync(outputPath, 'utf8');
  },
  gemini: (folder) =>
    runHook(folder, 'gemini', {
      hook_event_name: 'AfterTool',
      tool_name: 'run_shell_command',
      tool_response: {
        llmContent: `<untrusted_context>\nOutput: ${SAMPLE}Exit Code: 3\n</untrusted_context>`,
      },
    }),
  opencode(folder, target) {
    copyFileSync(target, join(folder, 'plugin.mjs'));
    return run(folder, process.execPath, ['--input-type=module', '--eval', RUN_PLUGIN]);
  },
  codex(folder) {
    const item = { type: 'CommandExecution', id: 'call', exit_code: 3, aggregated_output: SAMPLE };
    writeFileSync(join(folder, 'transcript.jsonl'), JSON.stringify({ payload: { item } }));
    return runHook(folder, 'codex', {
      hook_event_name: 'PostToolUse',
      tool_name: 'Bash',
      tool_use_id: item.id,
      transcript_path: 'transcript.jsonl',
      tool_response: 'Warning: truncated output\n\n',
    });
  },
};
