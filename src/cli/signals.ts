import { ENDING_SIGNALS, RELAYED_SIGNALS } from '../capture/signal-names.js';
import { errorMessage } from '../errors.js';
import type { Outcome } from '../outcome.js';
import { divertPrinting, print, STDERR, writeFailure } from './print.js';

/** How the CLI ends: with a status, or by the signal that it was sent. */
export interface Exit {
  code: number;
  signal?: NodeJS.Signals;
}

/** How long a reader has to take the last of the output, once spill has been told to end. */
const LAST_WRITE_MS = 1000;

/** Catches signals from before the child starts, and holds them until there is someone to take them. */
export class SignalRelay {
  private lastEnding: NodeJS.Signals | undefined;
  private readonly held: NodeJS.Signals[] = [];
  private target = (signal: NodeJS.Signals): void => void this.held.push(signal);

  constructor(ignoresHangup = false) {
    for (const signal of RELAYED_SIGNALS) {
      process.on(signal, () => {
        if (signal === 'SIGHUP' && ignoresHangup) return;
        if (ENDING_SIGNALS.includes(signal)) this.lastEnding = signal;
        this.target(signal);
      });
    }
  }

  relayTo(target: (signal: NodeJS.Signals) => void): void {
    this.target = target;
    for (const signal of this.held.splice(0)) target(signal);
  }

  /** Waits for a write. One that is stuck cannot be called off, and would hold up any exit but one by a signal. */
  async dieIfEndedDuring(write: Promise<void> | undefined): Promise<void> {
    const timer = setInterval(() => this.lastEnding && raise(this.lastEnding), LAST_WRITE_MS);
    await write;
    clearInterval(timer);
  }

  /** A child that handled the signal keeps its own status. A shell stops a loop only if Ctrl-C killed its child. */
  exitFor({ state, exitCode }: Outcome): Exit {
    // Raising SIGQUIT would dump Node's core, and on Windows any signal gives status 1.
    const raises = state === 'signalled' && this.lastEnding !== 'SIGQUIT' && process.platform !== 'win32';
    return { code: exitCode ?? 0, signal: raises ? this.lastEnding : undefined };
  }
}

function raise(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

const WRITE_FAILED = 2;
/** For a handle that is still open, such as a standard input that nobody will close. */
const FORCED_EXIT_MS = 50;

export function exitProcess({ code, signal }: Exit): void {
  const failure = writeFailure();
  divertPrinting();
  if (failure) print(STDERR, `spill: the output could not be written whole (${errorMessage(failure)}).\n`);
  if (signal) raise(signal);
  // From Node 24, `process.exit()` can wait for ever on a compiler thread that is waiting for a garbage collection.
  process.exitCode = code === 0 && failure ? WRITE_FAILED : code;
  setTimeout(() => process.exit(), FORCED_EXIT_MS).unref();
}
