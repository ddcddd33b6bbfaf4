import { type SpawnOptions, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bestEffort } from '../../../src/errors.js';

export const PACKAGE = process.argv[2] as string;
export const SPILL = join(PACKAGE, 'bin/spill.js');
export const isWindows = process.platform === 'win32';

export type Job = (shop: Workshop) => Promise<void>;
export type Jobs = Record<string, Job>;

export interface Result {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The machine's own settings, harness and CI must not reach a job. Windows spells PATH in several ways. */
const NOT_INHERITED = /^(?:SPILL_|CLAUDE|CODEX_|GEMINI_|GITHUB_|GITLAB_|XDG_|(?:PATH|SHELL|MSYSTEM)$)/i;
const WAIT_MS = 60_000;

/** A folder for one job, with its own home and store, and `spill` on its PATH. Its name has a space, as many do. */
export class Workshop {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'spill job-')));
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    PATH: [this.path('bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: this.path('home'),
    USERPROFILE: this.path('home'),
    SPILL_DIR: this.path('store'),
  };

  constructor() {
    mkdirSync(this.path('home'));
    this.addProgram('spill', SPILL);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content, { mode: 0o755 });
    return this.path(name);
  }

  read(name: string): string | undefined {
    return bestEffort(() => readFileSync(this.path(name), 'utf8'));
  }

  /** Puts a Node script on the PATH behind a shim, as npm does. */
  addProgram(name: string, script: string): void {
    if (isWindows) this.write(`bin/${name}.cmd`, `@"${process.execPath}" "${script}" %*\r\n`);
    else this.write(`bin/${name}`, `#!/bin/sh\n"${process.execPath}" "${script}" "$@"\nexit\n`);
  }

  spill(args: string[], options?: SpawnOptions): Promise<Result> {
    return this.run(process.execPath, [SPILL, ...args], options);
  }

  /** Runs a line in the system's shell. */
  shell(line: string, options?: SpawnOptions): Promise<Result> {
    return this.run(line, [], { ...options, shell: true });
  }

  run(program: string, args: string[], options: SpawnOptions = {}): Promise<Result> {
    const env = { ...this.env, ...options.env };
    const child = spawn(program, args, { cwd: this.folder, timeout: WAIT_MS, ...options, env });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    child.stdin?.end();
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (status) => resolve({ status, ...output }));
    });
  }

  remove(): void {
    bestEffort(() => rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 }));
  }
}

/** The words that run a script in Node. */
export const node = (script: string): string[] => [process.execPath, '-e', script];

/** Prints 5,000 lines, one of which is an error. */
export const LONG_LOG =
  'for (let i = 1; i <= 5000; i++) console.log(i === 2500 ? "Error: no db" : "step " + i + " is done");';

export async function until<T>(check: () => T | Promise<T>, waitMs = WAIT_MS): Promise<NonNullable<T>> {
  for (const endMs = Date.now() + waitMs; Date.now() < endMs; await sleep(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`still waiting for ${check}`);
}
