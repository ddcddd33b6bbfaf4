// Runs the platform jobs on Windows or, on Linux, under Wine.
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { execaSync } from 'execa';
import { PACKAGE, writeJobFile } from './job-file.js';
import { DRIVE_C, missingTools, setUpWine, WINE_VARIABLES } from './wine.js';

function runNatively(folder: string): number | undefined {
  const jobs = writeJobFile(join(folder, 'jobs.mjs'));
  return execaSync(process.execPath, [jobs, PACKAGE], { stdio: 'inherit', reject: false }).exitCode;
}

function runUnderWine(folder: string): number | undefined {
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(PACKAGE, part), join(folder, part), { recursive: true });
  writeJobFile(join(folder, 'jobs.mjs'));
  // A Windows program cannot use a Unix pipe, so the report goes to a file.
  const line = `wine ../node/node.exe jobs.mjs 'C:\\${basename(folder)}' </dev/null >report.txt 2>&1`;
  const { exitCode } = execaSync('sh', ['-c', line], { cwd: folder, env: WINE_VARIABLES, reject: false });
  process.stdout.write(readFileSync(join(folder, 'report.txt')));
  return exitCode;
}

const isNative = process.platform === 'win32';
if (!isNative) {
  const missing = missingTools();
  if (missing.length > 0) {
    console.error(`test:windows: install these first: ${missing.join(', ')}`);
    process.exit(2);
  }
  setUpWine();
}
const folder = mkdtempSync(join(isNative ? tmpdir() : DRIVE_C, 'spill-'));
process.exitCode = (isNative ? runNatively(folder) : runUnderWine(folder)) ?? 1;
rmSync(folder, { recursive: true });
