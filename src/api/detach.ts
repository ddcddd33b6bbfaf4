import { spawn } from 'node:child_process';
import { bestEffort, errorMessage, SpillError, type SpillErrorCode } from '../errors.js';
import { packageFile } from '../package-files.js';
import { hintText } from '../reply/hints.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import type { Pointer } from '../store/pointer.js';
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

/** What the owner is sent on its standard input. It answers with one line on its standard output. */
export interface OwnerRequest {
  command: Command;
  options: DetachOptions;
}
export type OwnerAnswer = { pointer: Pointer; call: string } | { code: SpillErrorCode; message: string };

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
  const answer = await askOwner({ command, options: { ...options, env: settings.env } });
  if ('code' in answer) throw new SpillError(answer.code, answer.message);

  const { pointer, call } = answer;
  const [wait, read, stop] = (['wait', 'read', 'stop'] as const).map((name) =>
    hintText({ command: name }, pointer),
  );
  const text = [
    noteLine(`started ${call} in the background.`),
    `Wait for its end with \`${wait}\`, or for a line with \`${wait} --for PATTERN\`; read it with \`${read}\`; end it with \`${stop}\`.\n`,
  ].join('\n');
  return { state: 'running', session: settings.session, call, path: pointer.path, text };
}

export function unsavedError(cause: string): SpillError {
  return new SpillError('STORE_FAILED', `a detached run needs the store, so nothing is running. ${cause}`);
}

async function askOwner(request: OwnerRequest): Promise<OwnerAnswer> {
  const owner = spawn(process.execPath, [packageFile('bin/spill.js'), '--own-detached-run'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['pipe', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  let failure = 'it ended early';
  owner.on('error', (error) => {
    failure = error.message;
  });
  owner.stdin.on('error', () => {}).end(JSON.stringify(request));
  // On Windows the owner cannot close its output, so the answer ends with its line.
  let answer = '';
  for await (const text of owner.stdout.setEncoding('utf8')) {
    answer += text;
    if (answer.endsWith('\n')) break;
  }
  owner.unref();
  return (
    bestEffort(() => JSON.parse(answer)) ?? {
      code: 'COMMAND_NOT_EXECUTABLE',
      message: `the spill that would own the run did not start (${failure}). \`spill doctor\` checks the installation.`,
    }
  );
}
