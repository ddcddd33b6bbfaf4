import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, errorMessage, SpillError } from '../../errors.js';
import type { GrowingOutput } from '../../read/growing-output.js';
import { SIDECAR_SUFFIX } from '../../store/layout.js';
import { isOwnerHere } from '../../store/owner.js';
import { fileStats } from '../../store/session-folder.js';
import type { StoredOutput } from '../../store/stored-output.js';
import { killTreeOnWindows } from '../process-tree.js';

/** After Ctrl-Z, a process acts on no signal until it runs again. */
const ENDING_SIGNALS = ['SIGTERM', 'SIGCONT'];
/** The owner gives the command 5 s between TERM and KILL. */
const GIVE_UP_AFTER_MS = 20_000;
const TIDYING_MS = 3000;
const LOOK_AGAIN_MS = 10;

/** Resolves once the run has ended and its owner has gone. False if it had ended already. */
export async function stopRun(id: string, growing: GrowingOutput): Promise<boolean> {
  const wasAsked = growing.isRunning() && askToEnd(id, growing);
  for (const deadlineMs = performance.now() + GIVE_UP_AFTER_MS; growing.isRunning(); await growing.change())
    if (performance.now() > deadlineMs) throw cannotStop(id, 'it was told to end, and has not. Try again.');
  await ownerGone(growing.soFar());
  return wasAsked;
}

/** Only the owner knows the command's processes, so it alone is signalled. False if the run has just ended. */
function askToEnd(id: string, growing: GrowingOutput): boolean {
  const output = growing.soFar();
  const { owner } = output.record;
  if (!owner?.role)
    throw cannotStop(
      id,
      'it belongs to a program that uses spill as a library, or to an older spill. End it there.',
    );
  if (!hasOwnerHere(output)) {
    if (!growing.isRunning()) return false;
    throw cannotStop(id, 'it runs in another sandbox or on another host. Run `spill stop` there.');
  }
  try {
    // Windows has no signals, so there the owner is ended with the rest, and the run reads as interrupted.
    if (process.platform === 'win32') killTreeOnWindows(owner.pid);
    else for (const signal of ENDING_SIGNALS) process.kill(owner.pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH')
      throw cannotStop(id, `${errorMessage(error)}. Try it as the run's user.`);
  }
  return true;
}

/** A detached run's owner tidies the store just after the run has ended, and the caller may be about to remove it. */
async function ownerGone(output: StoredOutput): Promise<void> {
  if (output.record.owner?.role !== 'detached') return;
  const deadlineMs = performance.now() + TIDYING_MS;
  while (hasOwnerHere(output) && performance.now() < deadlineMs) await sleep(LOOK_AGAIN_MS);
}

function hasOwnerHere({ record: { owner }, location }: StoredOutput): boolean {
  const heartbeatAtMs = fileStats(location.folder.pathOf(location.file) + SIDECAR_SUFFIX)?.mtimeMs ?? 0;
  return owner !== undefined && isOwnerHere(owner, heartbeatAtMs);
}

function cannotStop(id: string, reason: string): SpillError {
  return new SpillError('CANNOT_STOP', `${id} cannot be stopped: ${reason}`);
}
