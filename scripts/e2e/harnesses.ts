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
  '@github/copilot': '1.0.102',
  '@earendil-works/pi-coding-agent': '1.12.0',
};
/** pi and the AI SDK need a newer Node than spill does. */
const RECENT_NODE_MAJOR = 24;
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'spill-e2e');

/** Installs the harnesses into a cache folder, prints their versions, and returns its `node_modules`. */
export function installHarnesses(latest: boolean): string {
  const folder = latest ? `${CACHE}-latest` : CACHE;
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

/** This Node if it is new enough, else conda-forge's. Undefined if there is no micromamba to fetch that. */
export function recentNode(): string | undefined {
  if (Number.parseInt(process.versions.node, 10) >= RECENT_NODE_MAJOR) return process.execPath;
  const folder = `${CACHE}-node`;
  const node = join(folder, 'bin/node');
  if (!existsSync(node)) {
    const args = ['create', '-y', '-p', folder, '-c', 'conda-forge', `nodejs=${RECENT_NODE_MAJOR}`];
    execaSync('micromamba', args, { stdio: 'inherit', reject: false });
  }
  return existsSync(node) ? node : undefined;
}
