import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';

/** docs/agents.md lists the same versions. */
const TESTED_VERSIONS = {
  '@anthropic-ai/claude-code': '2.1.358',
  '@openai/codex': '0.177.4',
  '@google/gemini-cli': '0.72.0',
  'opencode-ai': '1.19.5',
};

/** Installs the harnesses into a cache folder, prints their versions, and returns its `node_modules`. */
export function installHarnesses(latest: boolean): string {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'spill-e2e');
  const folder = latest ? `${cache}-latest` : cache;
  const modules = join(folder, 'node_modules');
  const installedVersion = (name: string): string | undefined => {
    const manifest = join(modules, name, 'package.json');
    return existsSync(manifest) ? JSON.parse(readFileSync(manifest, 'utf8')).version : undefined;
  };

  const wanted = Object.entries(TESTED_VERSIONS);
  if (latest || wanted.some(([name, version]) => installedVersion(name) !== version)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"private":true}\n');
    const specs = wanted.map(([name, version]) => `${name}@${latest ? 'latest' : version}`);
    // Install scripts would run a harness's code outside the isolation.
    execaSync(
      'npm',
      ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', ...specs],
      {
        stdio: 'inherit',
      },
    );
  }
  for (const [name] of wanted) console.log(`${name} ${installedVersion(name)}`);
  return modules;
}
