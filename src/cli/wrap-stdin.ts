import { createReadStream, fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { signalledOutcome } from '../capture/child.js';
import { readPipe } from '../capture/read-pipe.js';
import { Recorder } from '../capture/recorder.js';
import { errorMessage, SpillError } from '../errors.js';
import { UNKNOWN_OUTCOME } from '../outcome.js';
import { readSwitch, resolveSettings } from '../settings/settings.js';
import { declareOwnerRole } from '../store/owner.js';
import { isUnderNohup } from './inheritance.js';
import { startLiveOutput } from './live-output.js';
import { choosePresenter } from './presenters/choose.js';
import { print, STDIN, STDOUT } from './print.js';
import { type Exit, SignalRelay } from './signals.js';
import type { WrapFlags } from './wrap.js';

/** Ctrl-C reaches the producer too, and its last words are still on their way. */
const LAST_WORDS_MS = 200;

/** `command | spill` */
export async function wrapStdin(flags: WrapFlags): Promise<Exit> {
  if (fstatSync(STDIN).isDirectory()) {
    throw new SpillError(
      'INVALID_OPTION',
      'standard input is a folder. Pipe a command into spill, or give it a file.',
    );
  }
  if (readSwitch('disable')) {
    const { input, ended } = readStdin((chunk) => print(STDOUT, chunk) || input.destroy());
    await ended;
    return { code: 0 };
  }
  const settings = resolveSettings(flags);
  if (flags.timeout !== undefined) {
    throw new SpillError(
      'INVALID_OPTION',
      '--timeout needs a command to end. Try: spill --timeout 90s -- npm test',
    );
  }
  const presenter = await choosePresenter(settings, flags);
  declareOwnerRole('wrapper');
  const recorder = new Recorder(settings, flags);
  const signals = new SignalRelay(isUnderNohup());
  const live = startLiveOutput(flags);
  const { input, ended } = readStdin((chunk) => {
    recorder.push(chunk);
    presenter.output(chunk, 'stdout');
    live?.pace('stdout', {
      pauseUntil(ready) {
        input.pause();
        void ready.then(() => input.resume());
      },
      close: () => input.destroy(),
    });
  });
  let received: NodeJS.Signals | undefined;
  signals.relayTo((signal) => {
    received = signal;
    setTimeout(() => input.destroy(), LAST_WORDS_MS);
  });
  recorder.openFileSoon();
  presenter.begin(recorder);
  const notes = await ended;
  await presenter.end(
    recorder.finish(received ? { state: 'interrupted', exitCode: null } : UNKNOWN_OUTCOME, notes),
  );
  await live?.finish(signals);
  return received ? signals.exitFor(signalledOutcome(received)) : { code: 0 };
}

function readStdin(onChunk: (chunk: Buffer) => void): { input: Readable; ended: Promise<string[]> } {
  const stats = fstatSync(STDIN);
  const input: Readable =
    stats.isFIFO() || stats.isSocket()
      ? readPipe(STDIN, onChunk)
      : createReadStream('', { fd: STDIN, highWaterMark: 256 * 1024 }).on('data', (chunk) =>
          onChunk(chunk as Buffer),
        );
  const ended = new Promise<string[]>((resolve) => {
    input.on('error', (error) =>
      resolve([`Standard input failed, so this is partial: ${errorMessage(error)}`]),
    );
    input.on('close', () => resolve([]));
  });
  return { input, ended };
}
