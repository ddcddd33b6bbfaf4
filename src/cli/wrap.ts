import { argvOf, type Command, type RunOptions, startCommand } from '../api/run.js';
import { spawnChild, stdioWith } from '../capture/spawn.js';
import { Supervisor } from '../capture/supervisor.js';
import { readSwitch, resolveSettings } from '../settings/settings.js';
import { inheritedFds } from './inherited-fds.js';
import { choosePresenter, type PresentationFlags } from './presenters/choose.js';
import { leadToSamePlace, STDERR, STDOUT } from './print.js';
import { type Exit, SignalRelay } from './signals.js';

export type WrapFlags = RunOptions & PresentationFlags;

/** `spill -- command` and `spill -c line`. */
export async function wrap(command: Command, flags: WrapFlags): Promise<Exit> {
  if (readSwitch('disable')) return runUncaptured(command);
  const settings = resolveSettings(flags);
  const presenter = await choosePresenter(settings, flags);
  const extraFds = inheritedFds();
  const signals = new SignalRelay();
  const running = await startCommand(command, settings, {
    ...flags,
    stdin: 'inherit',
    extraFds,
    separateStderr: !leadToSamePlace(STDOUT, STDERR),
    onOutput: (chunk, stream) => presenter.output(chunk, stream),
  });
  signals.relayTo(running.forward);
  presenter.begin(running.recorder);
  const reply = await running.reply;
  await presenter.end(reply);
  return signals.exitFor(reply);
}

/** Runs a command on spill's own descriptors. */
async function runUncaptured(command: Command): Promise<Exit> {
  const stdio = stdioWith(['inherit', 'inherit', 'inherit'], inheritedFds());
  const signals = new SignalRelay();
  const child = await spawnChild(argvOf(command, process.env), { stdio });
  const supervisor = new Supervisor(child.pid, false);
  signals.relayTo((signal) => void supervisor.forward(signal));
  const outcome = await child.exited;
  supervisor.childExited();
  return signals.exitFor(outcome);
}
