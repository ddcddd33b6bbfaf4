import { existsSync } from 'node:fs';
import { print, printJson, STDOUT } from '../../cli/print.js';
import { SUBCOMMAND_FAILED } from '../../cli/report-error.js';
import type { Exit } from '../../cli/signals.js';
import { errorMessage } from '../../errors.js';
import { oneLine } from '../../text/format.js';
import { checkSearch, checkStore } from './basics.js';
import { checkInstall, findInstalls } from './installs.js';

interface Finding {
  name: string;
  ok: boolean;
  detail: string;
}

/** `spill doctor` */
export async function doctor({ dir, json }: { dir?: string; json?: boolean }): Promise<Exit> {
  const findings = [await attempt('store', () => checkStore(dir)), await attempt('ripgrep', checkSearch)];
  // A project that has been deleted took its install with it.
  const installs = findInstalls().filter(({ project }) => !project || existsSync(project));
  for (const install of installs) findings.push(await attempt(install.harness, () => checkInstall(install)));

  const ok = findings.every((finding) => finding.ok);
  if (json) {
    printJson({ ok, checks: findings });
  } else {
    const lines = findings.map(
      ({ name, ok, detail }) => `${ok ? 'ok  ' : 'FAIL'}  ${name.padEnd(8)}  ${detail}`,
    );
    if (installs.length === 0) lines.push('No coding agent is set up. See `spill install --help`.');
    print(STDOUT, `${lines.join('\n')}\n`);
  }
  return { code: ok ? 0 : SUBCOMMAND_FAILED };
}

/** A check describes what it found, or throws the cause and a way forward. */
async function attempt(name: string, check: () => Promise<string>): Promise<Finding> {
  try {
    return { name, ok: true, detail: await check() };
  } catch (error) {
    return { name, ok: false, detail: oneLine(errorMessage(error), 600) };
  }
}
