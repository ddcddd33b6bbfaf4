import { argvOf, type Command, type RunOptions, startCommand } from '../api/run.js';
import { startCapture } from '../capture/capture.js';
import { readSwitch, resolveSettings } from '../settings/settings.js';
import { declareOwnerRole } from '../store/owner.js';
import { inheritance, withOriginalBytes } from './inheritance.js';
import { startLiveOutput } from './live-output.js';
import { choosePresenter, type PresentationFlags } from './presenters/choose.js';
import { outputsAreJoined } from './redirection.js';
import { type Exit, SignalRelay } from './signals.js';

/** Less than another spill takes to start, so one that is started after this command still finds it. */
const ANNOUNCE_AFTER_MS = 10;

export type WrapFlags = RunOptions & PresentationFlags;

/** `spill -- command` and `spill -c line`. */
export async function wrap(typed: Command, flags: WrapFlags): Promise<Exit> {
  const inherited = { ...inheritance(), stdin: 'inherit', relaysSignals: true } as const;
  const command = withOriginalBytes(typed);
  const signals = new SignalRelay(inherited.ignoresHangup);
  if (readSwitch('disable')) {
    const argv = argvOf(command, inherited.env);
    const uncaptured = await startCapture({ ...inherited, argv, streams: [], onChunk() {} });
    signals.relayTo(uncaptured.forward);
    return signals.exitFor((await uncaptured.ended).outcome);
  }
  const settings = resolveSettings(flags);
  const presenter = await choosePresenter(settings, flags);
  const live = startLiveOutput(flags);
  declareOwnerRole('wrapper');
  const running = await startCommand(command, settings, {
    ...flags,
    ...inherited,
    // An output with an id of the user's own is kept however small it is.
    announceAfterMs: settings.call ? 0 : ANNOUNCE_AFTER_MS,
    separateStderr: !outputsAreJoined(),
    onOutput(chunk, stream) {
      presenter.output(chunk, stream);
      live?.pace(stream, running);
    },
  });
  signals.relayTo(running.forward);
  presenter.begin(running.recorder);
  const reply = await running.reply;
  await presenter.end(reply);
  await live?.finish(signals);
  return signals.exitFor(reply);
}
