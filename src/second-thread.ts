// For a part of the work on a huge output. A thread may fail to start, or die, so whoever starts one does the same
// job itself if no result comes. No job writes anything.
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { bestEffort } from './errors.js';
import { packageFile } from './package-files.js';
import { sleepSync } from './sleep-sync.js';
import { isEngineTuned } from './text/long-output.js';

export const THREAD_PROGRAM = 'dist/second-thread.cjs';

/** cli/second-thread.ts has the function for each. */
export type ThreadJobName = 'count shapes' | 'find alarms' | 'grep';

/** Its task and its result are cloned, so neither keeps any methods. */
export type ThreadJob = (task: never) => unknown;

export interface Assignment {
  name: ThreadJobName;
  task: unknown;
  port: MessagePort;
  isTuned: boolean;
}

export class SecondThread<Result> {
  private readonly port: MessagePort;
  private readonly worker: Worker;
  private readonly exited: Promise<unknown>;

  /** Undefined with one core, and in a host that has bundled the library, which leaves the thread's program behind. */
  static start<Work extends ThreadJob>(
    name: ThreadJobName,
    task: Parameters<Work>[0],
  ): SecondThread<Awaited<ReturnType<Work>>> | undefined {
    const program = bestEffort(() => packageFile(THREAD_PROGRAM));
    if (availableParallelism() < 2 || !program || !existsSync(program)) return undefined;
    return bestEffort(() => new SecondThread(program, name, task));
  }

  private constructor(program: string, name: ThreadJobName, task: unknown) {
    const { port1, port2: port } = new MessageChannel();
    this.port = port1;
    // It shares no option, variable or output with its host.
    this.worker = new Worker(program, {
      execArgv: [],
      env: {},
      stdout: true,
      stderr: true,
      workerData: { name, task, port, isTuned: isEngineTuned() } satisfies Assignment,
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
      transferList: [port],
    }).on('error', () => {});
    this.exited = new Promise((resolve) => this.worker.once('exit', resolve));
  }

  async result(): Promise<Result | undefined> {
    await this.exited;
    return this.resultWithin(0);
  }

  /** For a caller that cannot give way to the event loop, and so would not hear of the thread's death. */
  resultWithin(ms: number): Result | undefined {
    const deadline = Date.now() + ms;
    let answer = receiveMessageOnPort(this.port);
    for (; !answer && Date.now() < deadline; answer = receiveMessageOnPort(this.port)) sleepSync(1);
    this.end();
    return answer?.message;
  }

  end(): void {
    void this.worker.terminate();
  }
}
