// Runs the framework examples against mock models. The frameworks are no dependencies, so they go in a temporary folder.
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { packageFile } from '../src/package-files.js';
import { recentNode } from './e2e/harnesses.js';

/** docs/library.md lists the same versions. */
const FRAMEWORKS = ['ai@7.1.24', 'langchain@1.6.16', '@langchain/core@1', 'zod@4'];

const node = recentNode();
if (!node)
  throw new Error('The AI SDK needs a newer Node than this. Run it with Node 24, or install micromamba.');
const cwd = mkdtempSync(join(tmpdir(), 'spill-frameworks-'));
try {
  writeFileSync(join(cwd, 'package.json'), '{"type":"module"}\n');
  execaSync('npm', ['install', '--silent', '--ignore-scripts', '--no-audit', '--no-fund', ...FRAMEWORKS], {
    cwd,
  });
  symlinkSync(packageFile('.'), join(cwd, 'node_modules/spill'));
  for (const folder of ['examples', 'test/frameworks'])
    cpSync(packageFile(folder), join(cwd, folder), { recursive: true });
  // No other variable passes, so that a framework's tracing stays off.
  const options = {
    cwd,
    env: { SPILL_DIR: join(cwd, 'store') },
    extendEnv: false,
    stdio: 'inherit',
  } as const;
  for (const name of ['vercel-ai', 'langchain']) execaSync(node, [`test/frameworks/${name}.js`], options);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
