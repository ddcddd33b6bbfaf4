import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { packageFile } from '../../src/package-files.js';

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'spill-wine');
const NODE_MAJOR = 20;
const TOOLS = {
  wine: 'apt-get install --no-install-recommends wine wine64',
  'x86_64-w64-mingw32-ld': 'apt-get install binutils-mingw-w64-x86-64',
  micromamba: 'see mamba.readthedocs.io',
};

/** On `Z:`, Linux's /proc would show through, so everything is put here. */
export const DRIVE_C = join(CACHE, 'drive_c');
export const WINE_VARIABLES = { WINEPREFIX: CACHE, WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree=;mshtml=' };

const run = (program: string, ...args: string[]) =>
  execaSync(program, args, { cwd: CACHE, env: WINE_VARIABLES, stdin: 'ignore' }).stdout;

/** What is not installed, and how to get it. */
export function missingTools(): string[] {
  return Object.entries(TOOLS)
    .filter(([tool]) => execaSync('sh', ['-c', `command -v ${tool}`], { reject: false }).failed)
    .map(([tool, advice]) => `${tool} (${advice})`);
}

/** Makes a Windows with Node in `C:\node` and ripgrep in `C:\node_modules`, once. */
export function setUpWine(): void {
  const done = join(CACHE, 'ready');
  if (existsSync(done)) return;
  rmSync(CACHE, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  run('wine', 'wineboot', '-i');
  run('wine', 'winecfg', '-v', 'win10');
  const windowsBuild = ['--platform', 'win-64', '-c', 'conda-forge', '--no-deps', `nodejs=${NODE_MAJOR}`];
  run('micromamba', 'create', '-y', '-p', join(DRIVE_C, 'node'), ...windowsBuild);
  installRipgrep();
  writeFileSync(done, '');
}

function installRipgrep(): void {
  const [source, scope] = [
    packageFile('node_modules/@vscode/ripgrep'),
    join(DRIVE_C, 'node_modules/@vscode'),
  ];
  cpSync(source, join(scope, 'ripgrep'), { recursive: true, dereference: true });
  const { version } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  const binary = join(scope, 'ripgrep-win32-x64');
  mkdirSync(binary);
  const archive = run('npm', 'pack', '--silent', `@vscode/ripgrep-win32-x64@${version}`);
  run('tar', '-xzf', archive, '-C', binary, '--strip-components=1');

  // rg.exe takes its random numbers from a DLL that Wine 8 lacks. This one forwards to an older function.
  const exports = 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n';
  writeFileSync(join(CACHE, 'random.def'), exports);
  run('x86_64-w64-mingw32-as', '-o', 'empty.o', '/dev/null');
  const dll = join(DRIVE_C, 'windows/system32/bcryptprimitives.dll');
  if (!existsSync(dll))
    run('x86_64-w64-mingw32-ld', '--shared', '-e', '0', '-o', dll, 'empty.o', 'random.def');
}
