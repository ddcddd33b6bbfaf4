import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { bestEffort } from '../errors.js';
import type { Outcome } from '../outcome.js';
import { Channel } from './channel.js';
import { drain } from './drain.js';
import { openRealPipes } from './real-pipes.js';
import { type Argv, spawnChild, stdioWith } from './spawn.js';
import { Supervisor } from './supervisor.js';

export type StreamName = 'stdout' | 'stderr';

export interface CaptureRequest {
  argv: Argv;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  stdin: 'inherit' | 'ignore';
  /** Descriptors above 2 that the child inherits under the same numbers. */
  extraFds: number[];
  /** One pipe for both streams keeps their order exactly; two keep them apart. */
  separateStderr: boolean;
  timeoutMs?: number;
  abortSignal?: AbortSignal;
  onChunk(chunk: Buffer, stream: StreamName): void;
}

export interface Capture {
  forward(signal: NodeJS.Signals): void;
  ended: Promise<{ outcome: Outcome; notes: string[] }>;
}

const TIMEOUT_EXIT_CODE = 124;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const BACKGROUND_NOTE =
  'A background process still has the output open. What it writes from now on is not saved.';

/** Starts a command with its output on pipes, and follows it to its end. */
export async function startCapture(request: CaptureRequest): Promise<Capture> {
  const { timeoutMs, abortSignal } = request;
  let bytes = 0;
  const receiver = (stream: StreamName) => (chunk: Buffer) => {
    bytes += chunk.length;
    request.onChunk(chunk, stream);
  };
  const streams: StreamName[] = request.separateStderr ? ['stdout', 'stderr'] : ['stdout'];
  const pipes = (await openRealPipes(streams.length)) ?? [];
  const channels = pipes.map(
    (pipe, position) => new Channel(pipe, receiver(streams[position] as StreamName)),
  );

  const outputs = [channels[0]?.writeFd ?? 'pipe', channels.at(-1)?.writeFd ?? 'pipe'] as const;
  // A group of its own lets spill end every descendant, but takes the child out of reach of the caller's signals
  // and of the terminal. So it is only for a child that spill may have to end, and that has no terminal to lose.
  const ownsGroup =
    Boolean(timeoutMs || abortSignal) && process.platform !== 'win32' && !hasControllingTerminal();
  const startedAtMs = Date.now();
  const child = await spawnChild(request.argv, {
    cwd: request.cwd,
    env: request.env,
    stdio: stdioWith([request.stdin, ...outputs], request.extraFds),
    detached: ownsGroup,
  }).catch((error: unknown) => {
    for (const channel of channels) channel.releaseWriteEnd();
    throw error;
  });

  const readers: Readable[] = channels.map(({ reader }) => reader);
  const { stdout, stderr } = child.process;
  if (stdout && stderr)
    readers.push(
      stdout.on('data', receiver('stdout')),
      stderr.on('data', receiver(streams.at(-1) as StreamName)),
    );
  // A failed read closes its stream, which is all that is needed.
  for (const reader of readers) reader.on('error', () => {});

  const supervisor = new Supervisor(child.pid, ownsGroup);
  let stoppedBy: 'timeout' | 'abort' | undefined;
  const stop = (cause: 'timeout' | 'abort') => {
    stoppedBy ??= cause;
    supervisor.terminate();
  };
  const abort = () => stop('abort');
  const timer = timeoutMs ? setTimeout(stop, Math.min(timeoutMs, LONGEST_TIMER_MS), 'timeout') : undefined;
  abortSignal?.addEventListener('abort', abort);
  if (abortSignal?.aborted) abort();

  const ended = child.exited.then(async (exit) => {
    const durationMs = Math.max(0, Date.now() - startedAtMs);
    clearTimeout(timer);
    abortSignal?.removeEventListener('abort', abort);
    supervisor.childExited();
    if (stoppedBy) await supervisor.endSurvivors();
    for (const channel of channels) channel.releaseWriteEnd();
    const reachedEnd = await drain(readers, () => bytes);
    const outcome: Outcome =
      stoppedBy === 'timeout' ? { state: 'timed-out', exitCode: TIMEOUT_EXIT_CODE } : exit;
    return { outcome: { ...outcome, durationMs }, notes: reachedEnd ? [] : [BACKGROUND_NOTE] };
  });
  return { forward: (signal) => void supervisor.forward(signal), ended };
}

function hasControllingTerminal(): boolean {
  const fd = bestEffort(() => openSync('/dev/tty', 'r'));
  if (fd !== undefined) closeSync(fd);
  return fd !== undefined;
}
