import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { sandbox } from './sandbox.js';

export function recording(name) {
  return gunzipSync(readFileSync(new URL(`../fixtures/evidence/${name}.log.gz`, import.meta.url)));
}

/** A sandbox whose `replay` runs one and the same command, which prints a log and exits with a status. */
export function replayer() {
  const box = sandbox();
  const replay = async (log, status = 1, options = []) => {
    box.write('log', Array.isArray(log) ? `${log.join('\n')}\n` : log);
    box.write('status', String(status));
    const result = await box.spill([...options, '--', 'sh', '-c', 'cat log; exit $(cat status)']);
    expect([result.exitCode, result.stderr]).toEqual([status, '']);
    return result.stdout;
  };
  return { ...box, replay };
}

export function times(count, line) {
  return Array.from({ length: count }, (_, index) => line(index)).flat();
}

/** A different word for each number, so that lines differ in more than their digits. */
export function word(number) {
  return [...String(number)].map((digit) => 'ghjkmnpqvw'[digit]).join('');
}
