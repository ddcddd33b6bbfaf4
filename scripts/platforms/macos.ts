// Runs the platform jobs on macOS or, on Linux, under a model of it. The model needs a C compiler.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { packageFile } from '../../src/package-files.js';
import { PACKAGE, writeJobFile } from './job-file.js';

function modelVariables(folder: string): Record<string, string> {
  const library = join(folder, 'xnu-model.so');
  execaSync('cc', ['-shared', '-fPIC', '-o', library, packageFile('scripts/platforms/xnu-model.c')]);
  const preload = packageFile('scripts/platforms/darwin-model.cjs');
  return { LD_PRELOAD: library, NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
}

const folder = mkdtempSync(join(tmpdir(), 'spill-macos-'));
const { exitCode } = execaSync(process.execPath, [writeJobFile(join(folder, 'jobs.mjs')), PACKAGE], {
  env: process.platform === 'darwin' ? {} : modelVariables(folder),
  stdio: 'inherit',
  reject: false,
});
rmSync(folder, { recursive: true });
process.exitCode = exitCode ?? 1;
