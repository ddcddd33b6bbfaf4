import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Stage } from '../doctor/stage.js';
import type { Harness } from '../harnesses.js';
import type { OwnFile } from './integration.js';
import { hookCommand, SIGNATURE } from './launcher.js';

/**
 * A module that the harness loads. It only carries messages to the hook with `ask`, so that it cannot fail a call
 * when spill is gone.
 */
export function pluginFile(harness: Harness, path: string, body: string): OwnFile {
  const content = `// ${SIGNATURE}. Replaces shell output that would be cut with an excerpt from spill.
import { execFile } from 'node:child_process';

const HOOK = ${JSON.stringify(hookCommand(harness))};

const ask = (payload) =>
  new Promise((resolve) => {
    const hook = execFile('/bin/sh', ['-c', HOOK], { timeout: 60_000 }, (_error, reply) => resolve(reply));
    hook.stdin.on('error', () => {}).end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => ({}));

// The user and the project may each have a copy of this file.
const seen = (globalThis[Symbol.for('spill.seen')] ??= new WeakSet());

${body}`;
  return { path, content, mode: 0o644 };
}

/** Runs a script that has the installed module as `plugin`, and gives what it printed. */
export function runWithPlugin(stage: Stage, path: string, script: string): string {
  copyFileSync(path, join(stage.folder, 'plugin.mjs'));
  const source = `const plugin = await import('./plugin.mjs'); ${script}`;
  return stage.run(process.execPath, ['--input-type=module', '--eval', source]);
}
