import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { listProcesses, withDescendants } from '../../../capture/process-tree.js';
import { bestEffort } from '../../../errors.js';

/** The number of Linux's `read` system call. */
const READ_CALL = ({ x64: '0', arm64: '63' } as Record<string, string>)[process.arch];

/** `Name: `, `Continue? `, `> `, `Overwrite [y/N] `, `Ok to proceed? (y) `, and a menu's `? Pick a colour`. */
const QUESTION = /[:?>›]\s*$|[[(]\w+(?:\/\w+)+[\])]\s*$|\? \(\w+\)\s*$|^\? /;

/** Whether a line that has stalled without its LF asks something, unlike `Building... ` or a row of dots. */
export function looksLikeQuestion(unfinishedLine: string): boolean {
  return QUESTION.test(unfinishedLine.slice(-200));
}

/** Finds a descendant that is blocked reading the terminal. Only Linux tells, and not of one that polls, as Node does. */
export class TerminalReaders {
  /** For each reading thread: how often it had been woken, and how much output there was when it was found. */
  private readonly known = new Map<string, { wakings?: string; outputBytes: number }>();

  /** How it reads: through its standard input, or through /dev/tty, where it will have written its own prompt. */
  find(outputBytes: number): 'stdin' | 'tty' | undefined {
    if (process.platform !== 'linux') return undefined;
    const terminal = bestEffort(() => readlinkSync('/proc/self/fd/2'));
    const [, ...descendants] = withDescendants([process.pid], listProcesses());
    for (const pid of descendants) {
      const threads = bestEffort(() => readdirSync(`/proc/${pid}/task`)) ?? [];
      for (const folder of threads.map((thread) => `/proc/${pid}/task/${thread}`)) {
        const file = bestEffort(() => fileBeingRead(folder));
        if (!file || (file !== '/dev/tty' && file !== terminal)) continue;
        if (threads.length === 1 || !this.onlyListens(folder, outputBytes))
          return file === '/dev/tty' ? 'tty' : 'stdin';
      }
    }
    return undefined;
  }

  /** Gradle keeps a thread on the terminal for the whole build. Output that goes on while it sleeps asks nothing. */
  private onlyListens(folder: string, outputBytes: number): boolean {
    const status = bestEffort(() => readFileSync(`${folder}/status`, 'utf8')) ?? '';
    const wakings = /^voluntary_ctxt_switches:.*/m.exec(status)?.[0];
    const earlier = this.known.get(folder);
    if (earlier && earlier.wakings === wakings) return outputBytes > earlier.outputBytes;
    this.known.set(folder, { wakings, outputBytes });
    return false;
  }
}

function fileBeingRead(threadFolder: string): string | undefined {
  const [call, fd] = readFileSync(`${threadFolder}/syscall`, 'utf8').split(' ');
  return call === READ_CALL ? readlinkSync(`${threadFolder}/fd/${Number(fd)}`) : undefined;
}
