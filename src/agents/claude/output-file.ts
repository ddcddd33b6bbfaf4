import { fstatSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../../errors.js';
import { pathsIn } from '../locations.js';
import { claudeTmpFolder } from './locations.js';

/** Claude Code gives a command its output file for appending only. This opens the same file for reading. */
export function reopenForReading(fd: number): number {
  // Only Linux lets /dev/fd change the access mode.
  return bestEffort(() => openSync(`/dev/fd/${fd}`, 'r')) ?? openSync(findTaskFile(fd), 'r');
}

/** The file is `<tmp>/claude-<uid>/<project>/<session>/tasks/<id>.output`. */
export function findTaskFile(fd: number): string {
  const wanted = fstatSync(fd);
  const path = pathsIn(claudeTmpFolder())
    .flatMap((project) => pathsIn(join(project, process.env.CLAUDE_CODE_SESSION_ID ?? '', 'tasks')))
    .find((candidate) => {
      const stats = bestEffort(() => statSync(candidate));
      return stats?.ino === wanted.ino && stats.dev === wanted.dev;
    });
  if (!path) throw new Error("the command's output file was not found");
  return path;
}
