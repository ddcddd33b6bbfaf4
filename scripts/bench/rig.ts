import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { packageFile } from '../../src/package-files.js';
import type { Random } from '../random.js';

const GNU_TIME = '/usr/bin/time';
const TIME_LIMIT_MS = 120_000;

export interface Job {
  argv: string[];
  /** Untimed, before each run. */
  prepare?(): void;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** A descriptor, for a job that must write to a file. */
  output?: number;
  /** The statuses of a run that did its job. */
  statuses?: number[];
  limitMs?: number;
  /** The time is counted from what the job writes to this file with `date +%s%N`. */
  clockFile?: string;
}

export interface Timing {
  /** The median; infinite if the job ran past its limit. */
  ms: number;
  peakMb?: number;
}

/** A scratch folder with a store, and the means to time jobs in it. */
export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), 'spill-bench-'));
  readonly store = this.path('store');
  /** Bare, because variables such as NODE_EXTRA_CA_CERTS slow every Node start. */
  readonly env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    LANG: 'C.UTF-8',
    HOME: this.path('home'),
    SPILL_DIR: this.store,
  };
  readonly emptyNode: Job = { argv: [process.execPath, '-e', '0'] };

  constructor() {
    mkdirSync(this.env.HOME);
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  remove(...names: string[]): void {
    for (const name of names) rmSync(this.path(name), { recursive: true, force: true });
  }

  /** The store itself stays, since a new one is swept at once, which few runs have to do. */
  removeOutputs(): void {
    const entries = existsSync(this.store) ? readdirSync(this.store, { withFileTypes: true }) : [];
    this.remove('copy', ...entries.filter((entry) => entry.isDirectory()).map(({ name }) => `store/${name}`));
  }

  spill(...args: string[]): Job {
    return { argv: [process.execPath, packageFile('bin/spill.js'), ...args], statuses: [0, 1] };
  }

  /** Captures a file into an empty session, so that no history is used. */
  capture(file: string, exitCode = 0): Job {
    const command = exitCode === 0 ? ['cat', file] : ['sh', '-c', `cat ${file}; exit ${exitCode}`];
    return { ...this.spill('--', ...command), prepare: () => this.removeOutputs() };
  }

  shell(line: string): Job {
    return { argv: ['sh', '-c', line], prepare: () => this.remove('copy') };
  }

  teeAndTail(file: string): Job {
    return { ...this.shell(`cat ${file} | tee copy | tail`), prepare: () => this.removeOutputs() };
  }

  /** The jobs take turns, so that they share whatever else the machine is doing. With `random`, in a new order each time. */
  compare<const Jobs extends Job[]>(
    jobs: Jobs,
    runs: number,
    random?: Random,
  ): { [Index in keyof Jobs]: Timing } {
    const rounds = Array.from({ length: runs }, () => {
      const turns = jobs.map((job, index) => ({ job, index, place: random?.below(1000) ?? index }));
      const timings: Timing[] = [];
      for (const { job, index } of turns.sort((a, b) => a.place - b.place)) timings[index] = this.once(job);
      return timings;
    });
    return jobs.map((_, index) => {
      const timings = rounds.map((round) => round[index] as Timing).sort((a, b) => a.ms - b.ms);
      const peakMb = Math.max(...timings.map((timing) => timing.peakMb ?? 0));
      return { ms: (timings[runs >> 1] as Timing).ms, peakMb: peakMb || undefined };
    }) as { [Index in keyof Jobs]: Timing };
  }

  /** Launching from this large process takes milliseconds, which would flatter every ratio to a quick reference. */
  once(job: Job): Timing & { stdout: string } {
    const launchMs = Math.min(...[1, 2, 3].map(() => this.launch({ argv: ['true'] }).ms));
    job.prepare?.();
    const timing = this.launch(job);
    const endedAtMs = performance.timeOrigin + performance.now();
    const sinceClock = job.clockFile && endedAtMs - Number(readFileSync(job.clockFile, 'utf8')) / 1e6;
    return { ...timing, ms: sinceClock || timing.ms - launchMs };
  }

  private launch(job: Job): Timing & { stdout: string } {
    const memoryFile = this.path('peak');
    const limited = job.limitMs ? ['timeout', '-s', 'KILL', `${job.limitMs / 1000}`, ...job.argv] : job.argv;
    const [program, ...args] = existsSync(GNU_TIME)
      ? [GNU_TIME, '-qf', '%M', '-o', memoryFile, ...limited]
      : limited;
    const startedAt = performance.now();
    const result = spawnSync(program as string, args, {
      cwd: this.folder,
      env: { ...this.env, ...job.env },
      input: job.input,
      stdio: ['pipe', job.output ?? 'pipe', job.output ?? 'pipe'],
      timeout: TIME_LIMIT_MS,
      maxBuffer: 64 * 1024 * 1024,
      encoding: 'utf8',
    });
    const ms = performance.now() - startedAt;
    if (job.limitMs && ms >= job.limitMs) return { ms: Number.POSITIVE_INFINITY, stdout: '' };
    if (!(job.statuses ?? [0]).includes(result.status as number)) {
      throw new Error(`${job.argv.join(' ')} ended with ${result.status ?? result.signal}: ${result.stderr}`);
    }
    const peakMb = existsSync(memoryFile) ? Number(readFileSync(memoryFile, 'utf8')) / 1024 : undefined;
    return { ms, peakMb, stdout: result.stdout };
  }
}
