import { type Capture, type CaptureRequest, type StreamName, startCapture } from '../capture/capture.js';
import type { Argv } from '../capture/child.js';
import { Recorder, type RecorderOptions } from '../capture/recorder.js';
import type { Reply } from '../capture/reply.js';
import { shellArgv } from '../capture/shell.js';
import { invalidOption } from '../settings/quantities.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import { posixQuote } from '../text/quoting.js';

/** A program and its arguments, or a line for the shell. */
export type Command = readonly string[] | { shell: string };

export interface RunOptions extends RecorderOptions {
  /** Ends the command and its descendants. The reply still comes, with the output so far. */
  signal?: AbortSignal;
  /** Default `ignore`. */
  stdin?: 'inherit' | 'ignore';
  /** Keeps the streams apart in `chunks` and `onOutput`, at the cost of their exact order. */
  separateStderr?: boolean;
  /** Descriptors above 2 for the command to inherit. */
  extraFds?: number[];
  /**
   * Called as output arrives. The chunk's memory is reused, so copy what you keep. If it throws, the
   * command is ended and `run` rejects with that error.
   */
  onOutput?(chunk: Buffer, stream: StreamName): void;
}

/** With what the caller knows of its own process. */
export interface StartOptions
  extends RunOptions,
    Pick<CaptureRequest, 'relaysSignals' | 'ignoresHangup' | 'inWorker'> {
  /** How long the store may go without knowing of the run. A command that ends sooner needs no file. */
  announceAfterMs?: number;
}

export interface RunningCommand extends Omit<Capture, 'ended'> {
  recorder: Recorder;
  reply: Promise<Reply>;
}

/** Runs a command. It resolves whatever the status is, and rejects only if nothing ran or `onOutput` threw. */
export async function run(command: Command, options: RunOptions = {}): Promise<Reply> {
  options.signal?.throwIfAborted();
  const settings = resolveSettings(options);
  // The CLI shares this file, and would pay 2 ms for a static import.
  const inWorker = !(await import('node:worker_threads')).isMainThread;
  return (await startCommand(command, settings, { ...options, inWorker })).reply;
}

export async function startCommand(
  command: Command,
  settings: Settings,
  options: StartOptions,
): Promise<RunningCommand> {
  const argv = argvOf(command, settings.env);
  // One spelling on every system, so that a command's runs are found and its secrets are masked.
  const label = options.label ?? ('shell' in command ? command.shell : argv.map(posixQuote).join(' '));
  // Bytes that are not UTF-8 become U+FFFD, which JSON can hold.
  const recorder = new Recorder(settings, { ...options, label: Buffer.from(label).toString() });
  let thrown: { error: unknown } | undefined;
  const fail = (error: unknown) => {
    thrown ??= { error };
    controls.stop();
  };
  const { ended, ...controls } = await startCapture({
    argv,
    cwd: options.cwd,
    env: options.env ?? process.env,
    stdin: options.stdin ?? 'ignore',
    extraFds: options.extraFds ?? [],
    streams: options.separateStderr ? ['stdout', 'stderr'] : ['stdout'],
    relaysSignals: options.relaysSignals,
    ignoresHangup: options.ignoresHangup,
    inWorker: options.inWorker,
    timeoutMs: settings.timeoutMs,
    abortSignal: options.signal,
    onChunk(chunk, stream) {
      recorder.push(chunk, stream);
      if (thrown) return;
      try {
        const result: unknown = options.onOutput?.(chunk, stream);
        if (result instanceof Promise) result.catch(fail);
      } catch (error) {
        fail(error);
      }
    },
  });
  const announce = () => recorder.commandStarted(controls.pid);
  const timer = options.announceAfterMs ? setTimeout(announce, options.announceAfterMs) : void announce();
  const reply = ended.then(({ outcome, notes }) => {
    clearTimeout(timer);
    const finished = recorder.finish(outcome, notes);
    if (thrown) throw thrown.error;
    return finished;
  });
  return { ...controls, recorder, reply };
}

export function argvOf(command: Command, env: NodeJS.ProcessEnv): Argv {
  if (Array.isArray(command) && command.length > 0) return command as unknown as Argv;
  const line = (command as { shell?: unknown } | undefined)?.shell;
  if (typeof line === 'string') return shellArgv(line, env);
  throw invalidOption('run', 'a command', command, "Pass ['npm', 'test'] or { shell: 'npm test' }.");
}
