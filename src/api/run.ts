import { type StreamName, startCapture } from '../capture/capture.js';
import { Recorder, type RecorderOptions } from '../capture/recorder.js';
import type { Reply } from '../capture/reply.js';
import { type Argv, shellArgv } from '../capture/spawn.js';
import { invalidOption } from '../settings/quantities.js';
import { resolveSettings, type Settings } from '../settings/settings.js';
import { shellQuote } from '../text/format.js';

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
  /** Called as output arrives. The chunk's memory is reused, so copy what you keep. */
  onOutput?(chunk: Buffer, stream: StreamName): void;
}

export interface RunningCommand {
  recorder: Recorder;
  /** Passes on a signal that this process received. */
  forward(signal: NodeJS.Signals): void;
  reply: Promise<Reply>;
}

/** Runs a command. It resolves whatever the status is, and rejects only if nothing ran. */
export async function run(command: Command, options: RunOptions = {}): Promise<Reply> {
  options.signal?.throwIfAborted();
  return (await startCommand(command, resolveSettings(options), options)).reply;
}

export async function startCommand(
  command: Command,
  settings: Settings,
  options: RunOptions,
): Promise<RunningCommand> {
  const argv = argvOf(command, settings.env);
  const label = options.label ?? ('shell' in command ? command.shell : argv.map(shellQuote).join(' '));
  const recorder = new Recorder(settings, { ...options, label });
  const capture = await startCapture({
    argv,
    cwd: options.cwd,
    env: options.env,
    stdin: options.stdin ?? 'ignore',
    extraFds: options.extraFds ?? [],
    separateStderr: options.separateStderr ?? false,
    timeoutMs: settings.timeoutMs,
    abortSignal: options.signal,
    onChunk(chunk, stream) {
      recorder.push(chunk, stream);
      options.onOutput?.(chunk, stream);
    },
  });
  recorder.openFileSoon();
  return {
    recorder,
    forward: capture.forward,
    reply: capture.ended.then(({ outcome, notes }) => recorder.finish(outcome, notes)),
  };
}

export function argvOf(command: Command, env: NodeJS.ProcessEnv): Argv {
  if (Array.isArray(command) && command.length > 0) return command as unknown as Argv;
  const line = (command as { shell?: unknown } | undefined)?.shell;
  if (typeof line === 'string') return shellArgv(line, env);
  throw invalidOption('run', 'a command', command, "Pass ['npm', 'test'] or { shell: 'npm test' }.");
}
