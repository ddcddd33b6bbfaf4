import { type ChildProcess, spawn } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packageFile } from '../../src/package-files.js';
import type { Random } from '../random.js';

export interface Ended {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export interface Launch {
  env?: NodeJS.ProcessEnv;
  uid?: number;
  /** Words before spill's own, such as `unshare …`. */
  through?: string[];
}

/** A command whose whole output and status are known. */
export interface Workload {
  line: string;
  output: Buffer;
  exitCode: number;
}

const PAYLOADS = 8;

/** The scratch folder of one stress run, with a copy of spill that any user can run. */
export class World {
  readonly folder = mkdtempSync(join(tmpdir(), 'spill-stress-'));
  readonly store = this.path('store');
  readonly tmp = this.path('tmp');
  readonly random: Random;
  readonly faults: string[] = [];
  /** Every workload so far, by its line, which a sidecar records. */
  readonly workloads = new Map<string, Workload>();
  private readonly payloads: Buffer[];

  constructor(random: Random) {
    this.random = random;
    chmodSync(this.folder, 0o755);
    mkdirSync(this.tmp);
    chmodSync(this.tmp, 0o1777);
    for (const part of ['bin', 'dist', 'package.json'])
      cpSync(packageFile(part), this.path(`spill/${part}`), { recursive: true });
    cpSync(process.execPath, this.path('node'));
    this.payloads = Array.from({ length: PAYLOADS }, (_, index) => {
      const lineCount = index < 2 ? 20 : 5000 * index ** 2;
      const payload = Buffer.from(
        Array.from({ length: lineCount }, (_, line) => `${index} ${line} ${random.below(1e9)}\n`).join(''),
      );
      writeFileSync(this.path(`payload-${index}`), payload, { mode: 0o644 });
      return payload;
    });
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Prints two payloads, with `between` run in the middle. */
  workload(between = ':', minPayload = 0): Workload {
    const [first, second] = [0, 0].map(() => minPayload + this.random.below(PAYLOADS - minPayload)) as [
      number,
      number,
    ];
    const exitCode = this.random.pick([0, 0, 1, 3, 101]);
    const cat = (index: number) => `/bin/cat ${this.path(`payload-${index}`)}`;
    const line = `${cat(first)}; ${between}; ${cat(second)}; exit ${exitCode}`;
    const known = this.workloads.get(line);
    const workload = known ?? {
      line,
      exitCode,
      output: Buffer.concat([first, second].map((index) => this.payloads[index] as Buffer)),
    };
    this.workloads.set(line, workload);
    return workload;
  }

  start(
    args: string[],
    { env, uid, through = [] }: Launch = {},
  ): { child: ChildProcess; ended: Promise<Ended> } {
    const [program, ...rest] = [...through, this.path('node'), this.path('spill/bin/spill.js'), ...args];
    const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
    const child = spawn(program as string, rest, {
      cwd: this.folder,
      env: { PATH, TMPDIR: this.tmp, SPILL_DIR: this.store, SPILL_QUIET: '1', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      uid,
      gid: uid,
    });
    const text = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (data) => {
        text[stream] += data;
      });
    }
    const ended = new Promise<Ended>((resolve, reject) => {
      child.on('error', reject).on('close', (exitCode, signal) => resolve({ exitCode, signal, ...text }));
    });
    return { child, ended };
  }

  expect(holds: boolean, fault: string): void {
    if (!holds) this.faults.push(fault);
  }
}
