import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import type { Outcome } from '../outcome.js';

/** A program and its arguments. */
export type Argv = readonly [string, ...string[]];

export type Receiver = (chunk: Buffer) => void;

/** How to start a command. */
export interface Launch {
  argv: Argv;
  cwd?: string;
  env: NodeJS.ProcessEnv;
  stdin: 'inherit' | 'ignore';
  /** Descriptors above 2 that the child inherits under the same numbers. */
  extraFds: number[];
  /** One receiver takes both streams in their exact order; two take one each; with none, the child has spill's. */
  receivers: Receiver[];
  /** Whether the child leads a process group of its own. */
  ownsGroup: boolean;
  /** As under `nohup`. */
  ignoresHangup?: boolean;
  /** True on a worker thread. */
  inWorker?: boolean;
}

/** A command that has started. */
export interface Child {
  pid: number;
  /** One for each receiver, or one for each stream where two cannot share a pipe. */
  readers: Readable[];
  exited: Promise<Outcome>;
  /** Set by the caller, to hear of signals that reach spill's helper. See `Supervisor.forward`. */
  onHelperSignal?(signal: NodeJS.Signals): void;
}

export type Descriptor = number | 'inherit' | 'ignore' | 'pipe';

/** The standard three, and each extra descriptor under its own number. */
export function stdioFor({ stdin, extraFds }: Launch, stdout: Descriptor, stderr: Descriptor): Descriptor[] {
  const stdio: Descriptor[] = [stdin, stdout, stderr];
  for (const fd of extraFds) stdio[fd] = fd;
  return Array.from(stdio, (entry) => entry ?? 'ignore');
}

export function signalledOutcome(signal: NodeJS.Signals): Outcome {
  return { state: 'signalled', exitCode: 128 + constants.signals[signal], signal };
}

/** From the status that wait(2) gives. Real-time signals have no name, so 34 is `SIG34`. */
export function outcomeOfWaitStatus(status: number): Outcome {
  const number = status & 0x7f;
  if (number === 0) return { state: 'exited', exitCode: status >> 8 };
  const name = Object.entries(constants.signals).find(([, known]) => known === number)?.[0];
  return { state: 'signalled', exitCode: 128 + number, signal: name ?? `SIG${number}` };
}
