import { type ChildProcess, spawn } from 'node:child_process';
import { bestEffort } from '../errors.js';
import { RELAYED_SIGNALS } from './signal-names.js';

/** Quick commands end before this, and never pay for a sentinel. */
const START_AFTER_MS = 50;

/**
 * Where there is no keeper, an idle shell does two of its jobs. It reports the signals that reach spill's whole
 * group, by dying of them. And if spill is killed, it kills `target`, which is a group if it is negative.
 * Returns a function that stops it.
 */
export function startSentinel(target: number, onSignal: (signal: NodeJS.Signals) => void): () => void {
  let shell: ChildProcess | undefined;
  const start = () => {
    const script = 'ulimit -c 0; read line; kill -s KILL -- "$0"';
    shell = bestEffort(() =>
      spawn('/bin/sh', ['-c', script, String(target)], {
        stdio: ['pipe', 'ignore', 'ignore'],
        env: {},
        cwd: '/',
        detached: target < 0,
      }),
    );
    shell?.on('error', () => {});
    shell?.on('exit', (_status, signal) => {
      if (!signal || !RELAYED_SIGNALS.includes(signal)) return;
      onSignal(signal);
      start();
    });
  };
  const timer = setTimeout(start, START_AFTER_MS);
  return () => {
    clearTimeout(timer);
    shell?.removeAllListeners('exit').kill('SIGKILL');
  };
}
