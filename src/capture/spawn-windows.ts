import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { execa, type Options } from 'execa';

export function spawnOnWindows(program: string, args: string[], options: SpawnOptions): ChildProcess {
  const execaOptions = { ...options, extendEnv: false, buffer: false, reject: false } as Options;
  return execa(program, args, execaOptions) as unknown as ChildProcess;
}
