import type { Outcome } from '../outcome.js';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
// Left alone, SIGUSR1 would open Node's debugger and SIGUSR2 would end spill.
const USER_SIGNALS = ['SIGUSR1', 'SIGUSR2'] as const;

/** How the CLI ends: with a status, or by the signal that it was sent. */
export interface Exit {
  code: number;
  signal?: NodeJS.Signals;
}

/** Catches signals from before the child starts, and holds them until there is someone to take them. */
export class SignalRelay {
  private lastEnding: NodeJS.Signals | undefined;
  private readonly held: NodeJS.Signals[] = [];
  private target = (signal: NodeJS.Signals): void => void this.held.push(signal);

  constructor() {
    for (const signal of ENDING_SIGNALS) {
      process.on(signal, () => {
        this.lastEnding = signal;
        this.target(signal);
      });
    }
    for (const signal of USER_SIGNALS) process.on(signal, () => this.target(signal));
  }

  relayTo(target: (signal: NodeJS.Signals) => void): void {
    this.target = target;
    for (const signal of this.held.splice(0)) target(signal);
  }

  /** A child that handled the signal keeps its own status. A shell stops a loop only if Ctrl-C killed its child. */
  exitFor({ state, exitCode }: Outcome): Exit {
    // Raising SIGQUIT would dump Node's core.
    const raises = state === 'signalled' && this.lastEnding !== 'SIGQUIT';
    return { code: exitCode ?? 0, signal: raises ? this.lastEnding : undefined };
  }
}

/** For a handle that is still open, such as a standard input that nobody will close. */
const FORCED_EXIT_MS = 50;

export function exitProcess({ code, signal }: Exit): void {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // From Node 24, `process.exit()` can wait for ever on a compiler thread that is waiting for a garbage collection.
  process.exitCode = code;
  setTimeout(() => process.exit(), FORCED_EXIT_MS).unref();
}
