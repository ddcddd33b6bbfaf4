// Drives the real coding agents against a mock model. `--latest` tries their newest releases; other arguments
// go to vitest.
import { dirname } from 'node:path';
import { execaSync } from 'execa';
import { packageFile } from '../src/package-files.js';
import { installHarnesses, recentNode } from './e2e/harnesses.js';

const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`;
const PACKAGES_BY_TOOL = {
  unshare: 'util-linux',
  ip: 'iproute2',
  bwrap: 'bubblewrap',
  socat: 'socat',
  zsh: 'zsh',
};
// The network has loopback alone, and whatever a harness leaves running ends with the process namespace.
const NAMESPACES = ['--map-root-user', '--net', '--pid', '--fork', '--kill-child', '--mount-proc'];

function refuse(reason: string): never {
  console.error(`test:e2e: ${reason}`);
  process.exit(2);
}

function succeeds(program: string, args: string[]): boolean {
  return !execaSync(program, args, { env: { PATH: SYSTEM_PATH }, reject: false }).failed;
}

if (process.platform !== 'linux')
  refuse('the harnesses run only in Linux namespaces. Use a Linux machine or VM.');
const missing = Object.entries(PACKAGES_BY_TOOL).filter(
  ([tool]) => !succeeds('sh', ['-c', `command -v ${tool}`]),
);
if (missing.length > 0) refuse(`install these first: ${missing.map(([, name]) => name).join(' ')}`);
if (!succeeds('unshare', [...NAMESPACES, 'true'])) {
  refuse('this user cannot create namespaces. Allow unprivileged user namespaces, or use a VM.');
}

const args = process.argv.slice(2);
const modules = installHarnesses(args.includes('--latest'));
const piNode = recentNode() ?? refuse('pi needs a newer Node. Run this on Node 24, or install micromamba.');
const vitest = [
  packageFile('node_modules/vitest/vitest.mjs'),
  'run',
  '--config',
  'test/e2e/vitest.config.js',
];
const { exitCode } = execaSync(
  'unshare',
  // The shell stays as process 1, to reap orphans.
  [...NAMESPACES, 'sh', '-c', 'ip link set lo up && "$@"; exit', 'sh', process.execPath, ...vitest].concat(
    args.filter((arg) => arg !== '--latest'),
  ),
  {
    cwd: packageFile('.'),
    env: { PATH: SYSTEM_PATH, NO_COLOR: '1', E2E_MODULES: modules, E2E_PI_NODE: piNode },
    extendEnv: false,
    stdio: 'inherit',
    reject: false,
  },
);
process.exitCode = exitCode ?? 1;
