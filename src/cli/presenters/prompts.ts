import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { listProcesses, withDescendants } from '../../capture/process-tree.js';
import { bestEffort } from '../../errors.js';

/** The number of Linux's `read` system call. */
const READ_CALL = ({ x64: '0', arm64: '63' } as Record<string, string>)[process.arch];

/** `Name: `, `Continue? `, `> `, `Overwrite [y/N] `, `Ok to proceed? (y) `, and a menu's `? Pick a colour`. */
const QUESTION = /[:?>›]\s*$|[[(]\w+(?:\/\w+)+[\])]\s*$|\? \(\w+\)\s*$|^\? /;

/** Whether a line that has stalled without its LF asks something, unlike `Building... ` or a row of dots. */
export function looksLikeQuestion(unfinishedLine: string): boolean {
  return QUESTION.test(unfinishedLine.slice(-200));
}

/**
 * How the command or a descendant is blocked reading the terminal: through its standard input, or through /dev/tty,
 * where it will have written its own prompt. Only Linux tells, and not of a program that polls, as Node does.
 */
export function terminalReader(): 'stdin' | 'tty' | undefined {
  if (process.platform !== 'linux') return undefined;
  const terminal = bestEffort(() => readlinkSync('/proc/self/fd/2'));
  const [, ...descendants] = withDescendants([process.pid], listProcesses());
  for (const pid of descendants) {
    for (const thread of bestEffort(() => readdirSync(`/proc/${pid}/task`)) ?? []) {
      const [call, fd] = bestEffort(() => readFileSync(`/proc/${pid}/task/${thread}/syscall`, 'utf8'))?.split(' ') ?? [];
      const file = call && call === READ_CALL && bestEffort(() => readlinkSync(`/proc/${pid}/fd/${Number(fd)}`));
      if (file === '/dev/tty') return 'tty';
      if (file && file === terminal) return 'stdin';
    }
  }
  return undefined;
}
