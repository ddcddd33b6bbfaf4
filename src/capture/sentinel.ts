import { type ChildProcess, spawn } from 'node:child_process';
import { bestEffort } from '../errors.js';

const SCRIPT = 'trap "exit 3" INT TERM HUP QUIT USR1 USR2; read line; :; kill -s KILL -- "$0"';
const SAW_SIGNAL_STATUS = 3;
const WITNESS_WAIT_MS = 200;

/**
 * An idle shell beside the child, which does two things that Node cannot. It tells a signal to the whole process
 * group (Ctrl-C), which the child has had already, from one to spill alone. And if spill is killed, it kills the
 * child, as that signal would have done without spill.
 */
export class Sentinel {
  private shell: ChildProcess | undefined;
  private sawSignalAtMs = 0;
  private readonly target: number;

  /** A negative target is the child's own process group. */
  constructor(target: number) {
    this.target = target;
    this.start();
  }

  /** Whether the signal that spill has just received went to its whole group. */
  async sawSignal(): Promise<boolean> {
    const askedAtMs = Date.now();
    await new Promise((resolve) => setTimeout(resolve, WITNESS_WAIT_MS).unref());
    return this.sawSignalAtMs >= askedAtMs - WITNESS_WAIT_MS;
  }

  stop(): void {
    this.shell?.removeAllListeners('exit').kill('SIGKILL');
  }

  private start(): void {
    const detached = this.target < 0;
    this.shell = bestEffort(() =>
      spawn('/bin/sh', ['-c', SCRIPT, String(this.target)], {
        stdio: ['pipe', 'ignore', 'ignore'],
        env: {},
        cwd: '/',
        detached,
      }),
    );
    this.shell?.on('error', () => {});
    this.shell?.on('exit', (status) => {
      if (status !== SAW_SIGNAL_STATUS) return;
      this.sawSignalAtMs = Date.now();
      this.start();
    });
  }
}
