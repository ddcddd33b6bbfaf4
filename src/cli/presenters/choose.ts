import { SpillError } from '../../errors.js';
import { readSwitch, type Settings } from '../../settings/settings.js';
import { isTrusted } from '../../trust/provenance.js';
import { isTerminal, STDERR, STDOUT } from '../print.js';
import { type Presentation, type Presenter, plainPresenter } from './plain.js';

export type PresentationFlags = Partial<Omit<Presentation, 'trusted'>>;

/** An agent that runs inside a CI job reads the output itself, and has no use for the runner's commands. */
const AGENT_VARIABLES = ['CLAUDECODE', 'CODEX_THREAD_ID', 'GEMINI_CLI', 'OPENCODE', 'COPILOT_CLI'];

export async function choosePresenter(settings: Settings, flags: PresentationFlags): Promise<Presenter> {
  const presentation: Presentation = {
    json: flags.json ?? false,
    tee: flags.tee ?? readSwitch('tee'),
    quiet: flags.quiet ?? readSwitch('quiet'),
    trusted: isTrusted(settings.provenance),
  };
  if (presentation.tee && !presentation.trusted) {
    throw new SpillError(
      'INVALID_OPTION',
      '--tee would print untrusted output outside its envelope. Leave out --tee or --trust.',
    );
  }
  const { env } = settings;
  if (!AGENT_VARIABLES.some((name) => env[name])) {
    if (env.GITHUB_ACTIONS === 'true')
      return (await import('./ci/github.js')).githubPresenter(presentation, settings);
    if (env.GITLAB_CI === 'true') return (await import('./ci/gitlab.js')).gitlabPresenter(presentation);
  }
  if (isTerminal(STDERR) || isTerminal(STDOUT))
    return (await import('./terminal.js')).terminalPresenter(presentation);
  return plainPresenter(presentation);
}
