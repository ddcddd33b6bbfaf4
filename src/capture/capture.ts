// Running a command and taking in its output: its parent and pipes, its signals, and the recorder of what it writes.
import { closeSync, openSync } from 'node:fs';
import { bestEffort } from '../errors.js';
import type { Outcome } from '../outcome.js';
import { formatDuration } from '../text/format.js';
import type { Launch } from './child.js';
import { drain } from './drain.js';
import { spawnChild } from './spawn.js';
import { Supervisor } from './supervisor.js';

export type StreamName = 'stdout' | 'stderr';

export interface CaptureRequest extends Omit<Launch, 'receivers' | 'ownsGroup'> {
  /** One pipe for both streams keeps their order exactly; two keep them apart. */
  streams: StreamName[];
  timeoutMs?: number;
  abortSignal?: AbortSignal;
  /** True if this process stands in for the command, and gives `forward` each signal that it receives. */
  relaysSignals?: boolean;
  onChunk(chunk: Buffer, stream: StreamName): void;
}

export interface Capture {
  pid: number;
  /** Passes on a signal that this process received. */
  forward(signal: NodeJS.Signals): void;
  /** Ends the command and its descendants: TERM, then KILL. */
  stop(): void;
  /** Takes no more output until then, so that the command waits as it would for a slow reader. */
  pauseUntil(ready: Promise<void>): void;
  /** Takes no more of a stream, so that the command gets SIGPIPE as it would from a reader that has gone. */
  close(stream: StreamName): void;
  ended: Promise<{ outcome: Outcome; notes: string[] }>;
}

const TIMEOUT_EXIT_CODE = 124;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** More than the pipes hold, so anything past it was written after the command ended. */
const UNREAD_AT_EXIT_BYTES = 16 * 1024 * 1024;
const BACKGROUND_NOTE =
  'A background process still has the output open. What it writes from now on is not saved.';

/** Starts a command with its output on pipes, and follows it to its end. */
export async function startCapture(request: CaptureRequest): Promise<Capture> {
  const { streams, timeoutMs, abortSignal } = request;
  const startedAtMs = Date.now();
  const heard = { bytes: 0, atMs: startedAtMs };
  const receivers = streams.map((stream) => (chunk: Buffer) => {
    heard.bytes += chunk.length;
    heard.atMs = Date.now();
    request.onChunk(chunk, stream);
  });
  // A group of its own lets spill end every descendant, but takes the child out of reach of the caller's signals
  // and of the terminal. So it is only for a child that spill may have to end, and that has no terminal to lose.
  const ownsGroup =
    Boolean(timeoutMs || abortSignal) && process.platform !== 'win32' && !hasControllingTerminal();
  const child = await spawnChild({ ...request, receivers, ownsGroup });
  const { readers } = child;
  // A failed read closes its stream, which is all that is needed.
  for (const reader of readers) reader.on('error', () => {});

  const supervisor = new Supervisor(child, ownsGroup);
  if (request.relaysSignals) child.onHelperSignal = (signal) => supervisor.forward(signal, 'helper');
  let bytesAtExit: number | undefined;
  let wasStopped = false;
  const stop = () => {
    wasStopped = true;
    if (bytesAtExit === undefined) supervisor.terminate();
  };
  let timeoutNotes: string[] | undefined;
  const timeOut = () => {
    const isHeldUp = readers.some((reader) => reader.isPaused());
    if (!wasStopped) timeoutNotes = isHeldUp ? [] : [silenceNote(Date.now() - heard.atMs, heard.bytes)];
    stop();
  };
  const timer = timeoutMs ? setTimeout(timeOut, Math.min(timeoutMs, LONGEST_TIMER_MS)) : undefined;
  abortSignal?.addEventListener('abort', stop);
  if (abortSignal?.aborted) stop();

  const resume = () => {
    for (const reader of readers) reader.resume();
  };
  const ended = child.exited.then(async (exit) => {
    const durationMs = Math.max(0, Date.now() - startedAtMs);
    bytesAtExit = heard.bytes;
    clearTimeout(timer);
    abortSignal?.removeEventListener('abort', stop);
    resume();
    await supervisor.finish();
    const reachedEnd = await drain(readers, heard);
    const outcome: Outcome = timeoutNotes ? { state: 'timed-out', exitCode: TIMEOUT_EXIT_CODE } : exit;
    const notes = [...(timeoutNotes ?? []), ...(reachedEnd ? [] : [BACKGROUND_NOTE])];
    return { outcome: { ...outcome, durationMs }, notes };
  });
  return {
    pid: child.pid,
    forward: (signal) => supervisor.forward(signal),
    stop,
    pauseUntil(ready) {
      if (bytesAtExit !== undefined && heard.bytes < bytesAtExit + UNREAD_AT_EXIT_BYTES) return;
      for (const reader of readers) reader.pause();
      void ready.then(resume);
    },
    close(stream) {
      for (const reader of streams.length === 1 ? readers : [readers[streams.indexOf(stream)]])
        reader?.destroy();
    },
    ended,
  };
}

/** Tells a command that hung from one that was only slow. */
function silenceNote(silentMs: number, bytes: number): string {
  return silentMs < 1000 && bytes > 0
    ? 'It was still writing when it timed out.'
    : `There was no output for the last ${formatDuration(silentMs)}.`;
}

function hasControllingTerminal(): boolean {
  const fd = bestEffort(() => openSync('/dev/tty', 'r'));
  if (fd !== undefined) closeSync(fd);
  return fd !== undefined;
}
