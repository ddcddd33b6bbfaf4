import { runChecks } from '../../agents/doctor/doctor.js';
import { isHarness } from '../../agents/harnesses.js';
import { defineCommand, shared } from '../command.js';
import { print, printJson, STDOUT } from '../print.js';
import { SUBCOMMAND_FAILED } from '../report-error.js';

export default defineCommand({
  summary: 'Check the store, ripgrep and each installed integration by running them.',
  options: shared(['dir', 'json']),
  examples: [['spill doctor', 'exits 2 if a check fails']],
  async run(_, { dir, json }) {
    const checks = await runChecks(dir);
    const ok = checks.every((check) => check.ok);
    const lines = checks.map(
      ({ name, ok, detail }) => `${ok ? 'ok  ' : 'FAIL'}  ${name.padEnd(8)}  ${detail}`,
    );
    if (!checks.some(({ name }) => isHarness(name)))
      lines.push('No coding agent is set up. See `spill install --help`.');
    if (json) printJson({ ok, checks });
    else print(STDOUT, `${lines.join('\n')}\n`);
    return { code: ok ? 0 : SUBCOMMAND_FAILED };
  },
});
