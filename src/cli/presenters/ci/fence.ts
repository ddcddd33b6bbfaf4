// A subcommand prints saved output, and GitHub's runner would obey any workflow command in it.
import { fstatSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sleepSync } from '../../../sleep-sync.js';
import { divertPrinting, print, STDERR } from '../../print.js';
import { MIGHT_BE_COMMAND, newFence } from './workflow-commands.js';

/** The runner reads each stream by itself, so a fence on stderr must stand for a moment either side of stdout's bytes. */
const STREAM_LAG_MS = 100;
/** Enough of the previous chunk to see a command that straddles two. */
const CARRIED_LENGTH = 256;

/** Runs `command` with whatever it prints fenced, where that could pass for a workflow command. */
export async function withFence<Result>(command: () => Promise<Result>): Promise<Result> {
  const { stop, resume } = newFence();
  let isStoppedOnStderr = false;
  let carried = '';

  const write = (fd: number, data: string | Uint8Array) => {
    divertPrinting();
    const text = typeof data === 'string' ? data : carried + Buffer.from(data).toString('latin1');
    const needsFence = MIGHT_BE_COMMAND.test(text) && !fstatSync(fd).isFile();
    if (typeof data === 'string') {
      print(fd, needsFence ? stop + data + (data.endsWith('\n') ? '' : '\n') + resume : data);
    } else {
      // Raw bytes may be on their way to another program, so nothing is added among them.
      if (needsFence && !isStoppedOnStderr) {
        isStoppedOnStderr = print(STDERR, stop);
        sleepSync(STREAM_LAG_MS);
      }
      carried = text.slice(-CARRIED_LENGTH);
      print(fd, data);
    }
    divertPrinting(write);
  };

  divertPrinting(write);
  try {
    return await command();
  } finally {
    divertPrinting();
    if (isStoppedOnStderr) print(STDERR, await sleep(STREAM_LAG_MS, `\n${resume}`));
  }
}
