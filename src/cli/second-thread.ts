// The program of a thread that spill has started. The build makes a small bundle of it.
import { workerData } from 'node:worker_threads';
import type { Assignment, ThreadJob, ThreadJobName } from '../second-thread.js';
import { setEngineFlags } from './engine.js';

const JOBS: Record<ThreadJobName, () => Promise<ThreadJob>> = {
  'count shapes': async () => (await import('../text/shapes/shapes.js')).shapesOfFile,
  'find alarms': async () => (await import('../failures/general/search-in-parts.js')).alarmsInFile,
  grep: async () => (await import('../grep/span-search.js')).matchesInFile,
};

const { name, task, port, isTuned }: Assignment = workerData;
// Making a thread's heap resets one of the flags for the whole process.
if (isTuned) setEngineFlags('tuned');
JOBS[name]()
  .then((job) => job(task as never))
  // The first thread then does the job itself, and meets the same error where it can be reported.
  .catch(() => undefined)
  .then((result) => port.postMessage(result));
