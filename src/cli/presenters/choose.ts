import { SpillError } from '../../errors.js';
import { readSwitch, type Settings } from '../../settings/settings.js';
import { isTrusted } from '../../trust/provenance.js';
import { isTerminal, STDERR, STDOUT } from '../print.js';
import { ciRunner } from './ci/runner.js';
import { type Presentation, type Presenter, plainPresenter } from './plain.js';

export type PresentationFlags = Partial<Omit<Presentation, 'trusted'>>;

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
  const runner = ciRunner(settings.env);
  if (runner === 'github') return (await import('./ci/github.js')).githubPresenter(presentation, settings);
  if (runner === 'gitlab') return (await import('./ci/gitlab.js')).gitlabPresenter(presentation, settings);
  if (isTerminal(STDERR) || isTerminal(STDOUT))
    return (await import('./terminal/terminal.js')).terminalPresenter(presentation);
  return plainPresenter(presentation);
}
