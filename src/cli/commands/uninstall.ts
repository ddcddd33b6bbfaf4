import { DESCRIPTORS, harnessNamed } from '../../agents/harnesses.js';
import { uninstall } from '../../agents/install/uninstall.js';
import { SpillError } from '../../errors.js';
import { oneLine } from '../../text/format.js';
import { defineCommand } from '../command.js';
import { INSTALL_OPTIONS, printPlan, requireName, SUPPORTED } from './install.js';

export default defineCommand({
  arguments: '[harness]',
  summary: "Take spill out of a coding agent's settings.",
  options: INSTALL_OPTIONS,
  examples: [['spill uninstall claude', 'undo `spill install claude`']],
  async run([name], flags) {
    const harness = harnessNamed(requireName('uninstall', name));
    if (!harness) {
      throw new SpillError(
        'INVALID_OPTION',
        `spill installs nothing for "${oneLine(name ?? '', 40)}". Take its snippet out of AGENTS.md, or name one of ${SUPPORTED}.`,
      );
    }
    const plan = await uninstall(
      { harness, project: flags.project ? process.cwd() : undefined },
      flags.dryRun,
    );
    const { title } = DESCRIPTORS[harness];
    const kept = plan.integration.files
      .filter((file) => file.outlivesInstall)
      .map(({ path }) => ` Open sessions still call ${path}; it can be deleted once they have ended.`);
    const elsewhere =
      plan.remaining.length > 0 ? ` It is still installed in ${plan.remaining.join(', ')}.` : '';
    return printPlan(harness, plan, flags, {
      sign: '-',
      done: `Uninstalled for ${title}.${elsewhere || kept.join('')}`,
      unchanged: `Not installed for ${title} in ${plan.integration.target}.${elsewhere}`,
    });
  },
});
