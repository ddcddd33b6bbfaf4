import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../errors.js';
import { packageFile } from '../package-files.js';
import type { Launch } from './child.js';
import { findProgram } from './find-program.js';

/**
 * For a pipe that could not be enlarged. A Node program that calls `process.exit()` drops what such a pipe has no
 * room for, which is usually its error, and only the program itself can prevent that. So a command that may run
 * Node gets a preload that does.
 */
export function withBlockingNode(launch: Launch): Launch {
  const preload = bestEffort(() => packageFile('bin/blocking-output.js'));
  if (launch.receivers.length === 0 || !preload || !existsSync(preload) || !mayRunNode(launch)) return launch;
  const NODE_OPTIONS = `${launch.env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(preload)}`.trimStart();
  return { ...launch, env: { ...launch.env, NODE_OPTIONS } };
}

/** True for `sh -c 'npm test'`, for `make` in a Node project and for `./build.sh`; false for `cargo test` elsewhere. */
function mayRunNode(launch: Launch): boolean {
  return (
    launch.argv.some((word) => /\b(?:node|nodejs|npm|npx|pnpm|yarn)\b/.test(word)) ||
    existsSync(join(launch.cwd ?? '.', 'package.json')) ||
    bestEffort(() => isScript(findProgram(launch) ?? '')) === true
  );
}

function isScript(path: string): boolean {
  const start = Buffer.alloc(2);
  const fd = openSync(path, 'r');
  try {
    readSync(fd, start);
  } finally {
    closeSync(fd);
  }
  return start.toString() === '#!';
}
