// Node as the command's parent: on Windows, and wherever there is no perl for the keeper.
import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Outcome } from '../outcome.js';
import { processStat } from '../store/owner.js';
import { posixQuote } from '../text/quoting.js';
import {
  type Argv,
  type Child,
  type Launch,
  outcomeOfWaitStatus,
  type Receiver,
  signalledOutcome,
  stdioFor,
} from './child.js';
import { withBlockingNode } from './node-children.js';
import { openFifos, type Pipes } from './pipes.js';
import { bytesOf, hasRawBytes } from './raw-bytes.js';
import { startSentinel } from './sentinel.js';

export async function startWithoutPerl(asked: Launch): Promise<Child> {
  const launch = withBlockingNode(asked);
  const outputs = launch.receivers.length;
  // On macOS a FIFO is worse than Node's sockets.
  const pipes = process.platform === 'linux' && outputs > 0 ? openFifos(launch) : undefined;
  // perl and mkfifo have left a SIGCHLD, on which Node would reap a quick command before its output is seen to end.
  // The event loop looks for signals between any two of these.
  await nextTurn();
  await nextTurn();
  const [program, ...args] = throughShellIfNeeded(launch);
  const child = await startDirectly(launch, pipes, (options) => spawn(program, args, options));
  const stopSentinel = startSentinel(launch.ownsGroup ? -child.pid : child.pid, (signal) =>
    child.onHelperSignal?.(signal),
  );
  // Node reports death by a real-time signal as exit 0. When the output ends, the status is still in /proc.
  let waitStatus = 0;
  for (const reader of child.readers) {
    reader.on('end', () => {
      waitStatus ||= processStat(child.pid)?.waitStatus ?? 0;
    });
  }
  child.exited = child.exited.then((outcome) => {
    stopSentinel();
    return outcome.exitCode === 0 ? outcomeOfWaitStatus(waitStatus) : outcome;
  });
  return child;
}

/** Without `pipes`, the command gets Node's own, one for each stream. */
export async function startDirectly(
  launch: Launch,
  pipes: Pipes | undefined,
  spawnWith: (options: SpawnOptions) => ChildProcess,
): Promise<Child> {
  const { receivers, cwd, env } = launch;
  const fallback = receivers.length === 0 ? 'inherit' : 'pipe';
  const stdio = stdioFor(launch, pipes?.writeFds[0] ?? fallback, pipes?.writeFds.at(-1) ?? fallback);
  const readers: Readable[] = pipes?.read(receivers) ?? [];
  let child: ChildProcess;
  try {
    child = spawnWith({ cwd, env, stdio, detached: launch.ownsGroup });
  } finally {
    for (const fd of pipes?.writeFds ?? []) closeSync(fd);
  }
  if (child.pid === undefined) throw await new Promise((resolve) => child.on('error', resolve));
  if (child.stdout && child.stderr) {
    readers.push(child.stdout.on('data', receivers[0] as Receiver));
    readers.push(child.stderr.on('data', receivers.at(-1) as Receiver));
  }
  const exited = new Promise<Outcome>((resolve) => {
    child.on('exit', (exitCode, signal) =>
      resolve(signal ? signalledOutcome(signal) : { state: 'exited', exitCode }),
    );
  });
  return { pid: child.pid, readers, exited };
}

/** Node can neither pass bytes that are not UTF-8 nor leave a signal ignored, so a shell does it and becomes the command. */
function throughShellIfNeeded({ argv, env, ignoresHangup }: Launch): Argv {
  const rawVariables = Object.entries(env).filter(
    ([name, value]) => /^\w+$/.test(name) && hasRawBytes(value ?? ''),
  );
  if (!ignoresHangup && rawVariables.length === 0 && !argv.some(hasRawBytes)) return argv;
  const script = [
    ignoresHangup ? "trap '' HUP" : '',
    ...rawVariables.map(([name, value]) => `export ${name}=${posixQuote(value as string)}`),
    `exec ${argv.map((word, at) => (hasRawBytes(word) ? posixQuote(word) : `"\${${at + 2}}"`)).join(' ')}`,
  ].join('\n');
  const octal = [...bytesOf(script)].map((byte) => `\\${byte.toString(8)}`).join('');
  return ['/bin/sh', '-c', 'eval "$(printf "$1")"', 'spill', octal, ...argv];
}
