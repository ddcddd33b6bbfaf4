import { closeSync, openSync, readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { startCommand } from '../api/run.js';
import { type OwnerAnswer, type OwnerRequest, unsavedError } from '../capture/background/start-owner.js';
import { bestEffort, errorCode, errorMessage, type SpillErrorCode } from '../errors.js';
import { MIN_BUDGET_TOKENS } from '../settings/budget.js';
import { resolveSettings } from '../settings/settings.js';
import { declareOwnerRole } from '../store/owner.js';
import { inheritedFds } from './inherited-fds.js';
import { print, STDIN, STDOUT } from './print.js';
import type { Exit } from './signals.js';

/** The process behind `--detach`. It runs one command, saves its output and status, and ends with it. */
export async function ownDetachedRun(): Promise<Exit> {
  // A lock or a pipe that the caller had open would be held for as long as the command runs.
  for (const fd of inheritedFds()) bestEffort(() => closeSync(fd));
  declareOwnerRole('detached');
  const ending = new AbortController();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGQUIT']) process.on(signal, () => ending.abort());
  for (const signal of ['SIGHUP', 'SIGUSR1', 'SIGUSR2']) process.on(signal, () => {});
  try {
    const { command, options }: OwnerRequest = JSON.parse(readFileSync(STDIN, 'utf8'));
    // Nobody reads the owner's reply, so it is the cheapest kind, and leaves the processor to the waiters.
    const cheapReply = { head: 0, budget: MIN_BUDGET_TOKENS };
    const runOptions = { ...options, alwaysSave: true, signal: ending.signal };
    const { recorder, reply } = await startCommand(
      command,
      resolveSettings({ ...options, ...cheapReply }),
      runOptions,
    );
    const pointer = recorder.sharePointer();
    if (pointer) answer({ pointer, call: pointer.call });
    else ending.abort();
    const { notes } = await reply;
    if (!pointer) throw unsavedError(notes.join(' '));
  } catch (error) {
    answer({ code: (errorCode(error) ?? 'STORE_FAILED') as SpillErrorCode, message: errorMessage(error) });
  }
  return { code: 0 };
}

/** The caller then goes, so the pipe is closed. Its number is filled again, or a later file would take it. */
function answer(message: OwnerAnswer): void {
  print(STDOUT, `${JSON.stringify(message)}\n`);
  closeSync(STDOUT);
  openSync(devNull, 'w');
}
