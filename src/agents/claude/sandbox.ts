import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { packageFile } from '../../package-files.js';
import { resolveSettings } from '../../settings/settings.js';
import { readHarnessSetting } from '../harness-settings.js';
import { launcherPath } from '../install/launcher.js';
import { claudeTmpFolder } from './locations.js';
import { standInPath } from './shell.js';

/**
 * What a sandbox that hides the home folder must still show. Without spill's script no command would start, and
 * without the rest none would be excerpted.
 */
export function pathsToRun(): string[] {
  const ripgrep = bestEffort(() =>
    createRequire(import.meta.url)
      .resolve('@vscode/ripgrep')
      .replace(/(?<=\/@vscode)\/.*/, ''),
  );
  const packages = [
    process.execPath,
    packageFile('bin'),
    packageFile('dist'),
    packageFile('package.json'),
    ripgrep,
  ];
  const inHome = packages.filter((path) => path?.startsWith(`${withoutLinks(homedir())}/`)) as string[];
  return [standInPath(), launcherPath(), ...inHome];
}

/** A path that spill needs, and that the sandbox of these settings would hide. */
export function hiddenPath(settingsFiles: string[]): string | undefined {
  const covers = (list: string, path: string) =>
    settingsFiles
      .flatMap((file) => readHarnessSetting([file], 'sandbox', 'filesystem', list) ?? [])
      .map((folder) => join(String(folder).replace(/^~/, homedir()).replace(/\*+$/, ''), '/'))
      .some((folder) => `${path}/`.startsWith(folder));
  return pathsToRun().find((path) => covers('denyRead', path) && !covers('allowRead', path));
}

/** The store outside the sandbox and the one inside it, each also without its links, as Claude Code checks both. */
export function stores(chosen: string | undefined): string[] {
  const { root } = resolveSettings({ env: { SPILL_DIR: chosen } });
  const inSandbox = join(claudeTmpFolder(), basename(resolveSettings({ env: {} }).root));
  return [...new Set([root, inSandbox].flatMap((store) => [store, withoutLinks(store)]))];
}

function withoutLinks(path: string): string {
  return bestEffort(() => realpathSync(path)) ?? join(withoutLinks(dirname(path)), basename(path));
}
