import { spawn } from 'node:child_process';
import { bestEffort, SpillError, type SpillErrorCode } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import type { Options } from '../../settings/settings.js';
import type { Pointer } from '../../store/pointer.js';

/** What the owner is sent on its standard input. It answers with one line on its standard output. */
export interface OwnerRequest {
  command: readonly string[] | { shell: string };
  options: Options;
}
export type OwnerAnswer = { pointer: Pointer; call: string } | { code: SpillErrorCode; message: string };

export function unsavedError(cause: string): SpillError {
  return new SpillError('STORE_FAILED', `a detached run needs the store, so nothing is running. ${cause}`);
}

/** Starts the process behind a detached run, which `cli/detached-owner.ts` is the program of. */
export async function startOwner(request: OwnerRequest): Promise<OwnerAnswer> {
  // This may throw, and an owner that is never sent its request would keep the caller alive.
  const json = JSON.stringify(request);
  const owner = spawn(process.execPath, [packageFile('bin/spill.js'), '--own-detached-run'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  let failure = 'it ended early';
  owner.on('error', (error) => {
    failure = error.message;
  });
  owner.stdin.on('error', () => {}).end(json);
  // On Windows the owner cannot close its output, so the answer ends with its line.
  let answer = '';
  for await (const text of owner.stdout.setEncoding('utf8')) {
    answer += text;
    if (answer.endsWith('\n')) break;
  }
  owner.unref();
  return (
    bestEffort(() => JSON.parse(answer)) ?? {
      code: 'COMMAND_NOT_EXECUTABLE',
      message: `the spill that would own the run did not start (${failure}). \`spill doctor\` checks the installation.`,
    }
  );
}
