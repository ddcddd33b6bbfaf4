import { startOwner, unsavedError } from '../capture/background/start-owner.js';
import { errorMessage, SpillError } from '../errors.js';
import { carriedBudget, hintText } from '../reply/hints.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { ensureSessionFolder } from '../store/private-files.js';
import { noteLine } from '../text/format.js';
import { argvOf, type Command } from './run.js';

export interface DetachOptions extends Options {
  /** The command's shell line, for the record and to find its earlier runs. */
  label?: string;
}

export interface DetachedRun {
  state: 'running';
  session: string;
  call: string;
  /** Where the output will be once the run has ended. It is also a ref for `wait`, `stop` and `read`. */
  path: string;
  /** The id, and how to wait for the run. */
  text: string;
}

/**
 * Starts a command that outlives this process. A spill process of its own, the owner, saves its output and its status.
 * It resolves once the command has started, and rejects if nothing ran.
 */
export async function detach(command: Command, options: DetachOptions = {}): Promise<DetachedRun> {
  const settings = resolveSettings(options);
  argvOf(command, settings.env);
  if (settings.provenance.sensitivity === 'secret')
    throw new SpillError(
      'SECRET_OUTPUT',
      'a detached run is always saved, and secret output never is. Run it in the foreground.',
    );
  try {
    ensureSessionFolder(settings, settings.session);
  } catch (cause) {
    throw unsavedError(errorMessage(cause));
  }
  const answer = await startOwner({ command, options: { ...options, env: settings.env } });
  if ('code' in answer) throw new SpillError(answer.code, answer.message);

  const { pointer, call } = answer;
  const [wait, read, stop] = (['wait', 'read', 'stop'] as const).map((name) =>
    hintText({ command: name, options: name === 'stop' ? {} : carriedBudget(options, settings) }, pointer),
  );
  const text = [
    noteLine(`started ${call} in the background.`),
    `Wait for its end with \`${wait}\`, or for a line with \`${wait} --for PATTERN\`; read it with \`${read}\`; end it with \`${stop}\`.\n`,
  ].join('\n');
  return { state: 'running', session: settings.session, call, path: pointer.path, text };
}
