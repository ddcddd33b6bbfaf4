// The keeper is a small perl program that is the command's parent. It does what Node cannot: it makes and enlarges
// pipes, passes bytes that are not UTF-8, reads the whole wait status, and ends the command if spill is killed.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { bestEffort } from '../errors.js';
import { type Child, type Launch, outcomeOfWaitStatus, signalledOutcome, stdioFor } from './child.js';
import { keeperScript } from './keeper-script.js';
import { withBlockingNode } from './node-children.js';
import { openReadEnds, pipeReaders } from './pipes.js';
import { bytesOf } from './raw-bytes.js';

const READY_TIMEOUT_MS = 10_000;

/** Undefined if there is no working perl; nothing has run then. Throws the system's error if the command cannot start. */
export async function startUnderKeeper(launch: Launch): Promise<Child | undefined> {
  const { receivers } = launch;
  const makesPipes = process.platform === 'linux';
  const keeper = bestEffort(() => spawnKeeper(launch, makesPipes));
  if (!keeper) return undefined;
  const { perl, socket } = keeper;
  let child: Child | undefined;
  const nextReport = reportsFrom(socket, (signal) => child?.onHelperSignal?.(signal));

  const timer = setTimeout(() => socket.destroy(), READY_TIMEOUT_MS);
  const [ready, size, ...paths] = await nextReport();
  clearTimeout(timer);
  const readFds = ready === 'ready' ? bestEffort(() => openReadEnds(paths)) : undefined;
  if (!readFds) {
    perl.kill('SIGKILL');
    for (const stream of perl.stdio) stream?.destroy();
    return undefined;
  }
  const readPipes = pipeReaders(readFds, launch);
  socket.write(requestFor(size === 'small' ? withBlockingNode(launch) : launch));

  const [result, number] = await nextReport();
  const readers = makesPipes
    ? readPipes(receivers)
    : receivers.map((receiver, at) => (perl.stdio[at + 1] as Socket).on('data', receiver));
  if (result === 'failed') throw systemError(Number(number));
  // With no report, the keeper was killed as the command started. It may have run, so it is not started again.
  if (result !== 'started') throw new Error('spill’s helper was killed');
  const pid = Number(number);
  const exited = nextReport().then(([, status]) => {
    socket.destroy();
    if (status) return outcomeOfWaitStatus(Number(status));
    // The keeper was killed, and nobody else can learn the command's status.
    bestEffort(() => process.kill(launch.ownsGroup ? -pid : pid, 'SIGKILL'));
    return signalledOutcome('SIGKILL');
  });
  child = { pid, readers, exited };
  return child;
}

function spawnKeeper(launch: Launch, makesPipes: boolean) {
  const outputs = launch.receivers.length;
  const output = (position: number) =>
    outputs === 0 ? 'inherit' : !makesPipes && position < outputs ? 'pipe' : 'ignore';
  const stdio = stdioFor(launch, output(0), output(1));
  const socketFd = stdio.push('pipe') - 1;
  const args = [socketFd, outputs, launch.ownsGroup, launch.ignoresHangup].map((value) =>
    String(Number(value ?? 0)),
  );
  const perl = spawn('perl', ['-e', keeperScript(makesPipes), ...args], {
    cwd: launch.cwd,
    // The command's variables go over the socket, so that none of them can affect perl.
    env: { PATH: process.env.PATH },
    stdio,
    detached: launch.ownsGroup,
  }).on('error', () => {});
  return perl.pid === undefined ? undefined : { perl, socket: perl.stdio[socketFd] as Socket };
}

/** Gives a function that waits for the keeper's next report, as words. There are none once the keeper has gone. */
function reportsFrom(socket: Socket, onSignal: (signal: NodeJS.Signals) => void): () => Promise<string[]> {
  const reports: string[][] = [];
  let unfinished = '';
  let wake = () => {};
  socket.on('error', () => {});
  socket.on('close', () => wake());
  socket.on('data', (data) => {
    const lines = (unfinished + data).split('\n');
    unfinished = lines.pop() as string;
    for (const words of lines.map((line) => line.split(' '))) {
      if (words[0] === 'signal') onSignal(`SIG${words[1]}` as NodeJS.Signals);
      else reports.push(words);
    }
    wake();
  });
  return async () => {
    while (reports.length === 0 && !socket.destroyed) await new Promise<void>((resolve) => (wake = resolve));
    return reports.shift() ?? [];
  };
}

function requestFor({ argv, env }: Launch): Buffer {
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value}`,
  );
  const request = bytesOf([argv.length, ...argv, ...variables].join('\0'));
  return Buffer.concat([Buffer.from(`${request.length}\n`), request]);
}

function systemError(errno: number): Error {
  const code = Object.entries(constants.errno).find(([, known]) => known === errno)?.[0] ?? `errno ${errno}`;
  return Object.assign(new Error(code), { code });
}
