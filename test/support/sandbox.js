import { spawn } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { isWindows } from './platform.js';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const SPILL = join(PROJECT, 'bin/spill.js');

/** A folder to work in, with its own home, temporary folder and store, and the built `spill` on its PATH. */
export function sandbox(extraEnv = {}) {
  const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'spill-test-')));
  onTestFinished(() => rmSync(top, { recursive: true, force: true, maxRetries: 5 }));
  const [cwd, home, tmp, bin] = ['work', 'home', 'tmp', 'bin'].map((name) => {
    mkdirSync(join(top, name));
    return join(top, name);
  });
  // Windows lets few users make a link, and Git Bash runs a script with no extension.
  if (isWindows) writeFileSync(join(bin, 'spill'), `#!/bin/sh\nexec node '${SPILL}' "$@"\n`);
  else symlinkSync(SPILL, join(bin, 'spill'));
  const store = join(top, 'store');
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const system = isWindows ? { SystemRoot, ComSpec, PATHEXT, USERPROFILE: home, TEMP: tmp } : {};
  const env = { PATH, HOME: home, TMPDIR: tmp, LANG: 'C.UTF-8', SPILL_DIR: store, ...system, ...extraEnv };

  const launch = (program, args, options = {}) =>
    track(spawn(program, args, { cwd, ...options, env: { ...env, ...options.env } }), options.input);
  const start = (args, options) => launch(process.execPath, [SPILL, ...args], options);

  return {
    top,
    cwd,
    home,
    tmp,
    store,
    env,
    /** Starts spill and returns `{ child, result, soFar }`. `input: null` leaves its stdin open. */
    start,
    /** Runs spill to its end: `{ exitCode, signal, stdout, stderr, stdoutBytes }`. */
    spill: (args, options) => start(args, options).result,
    /** Runs a bash line to its end. */
    sh: (line, options) => launch('bash', ['--norc', '-c', line], options).result,
    write(name, content) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
      return join(cwd, name);
    },
    /** Every file in the store, relative to it. */
    storeFiles: () => filesUnder(store),
  };
}

function track(child, input = '') {
  const chunks = { stdout: [], stderr: [] };
  for (const stream of ['stdout', 'stderr']) child[stream]?.on('data', (chunk) => chunks[stream].push(chunk));
  child.stdin?.on('error', () => {});
  if (input !== null) child.stdin?.end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const soFar = () => {
    const stdoutBytes = Buffer.concat(chunks.stdout);
    return { stdout: String(stdoutBytes), stderr: String(Buffer.concat(chunks.stderr)), stdoutBytes };
  };
  const result = new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (exitCode, signal) => resolve({ exitCode, signal, ...soFar() }));
  });
  return { child, result, soFar };
}

export function filesUnder(folder) {
  try {
    return readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) =>
        join(entry.parentPath ?? entry.path, entry.name)
          .slice(folder.length + 1)
          .replaceAll(sep, '/'),
      )
      .sort();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}

/** Waits until a check returns something truthy, and gives that. */
export function until(check) {
  return vi.waitUntil(check, { timeout: 40_000, interval: 20 });
}
