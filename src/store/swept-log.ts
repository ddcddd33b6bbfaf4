import { join } from 'node:path';
import { SWEPT_LOG_NAME } from './layout.js';
import { readPrivateText, replacePrivateText } from './private-files.js';

// A swept session takes its journal with it, so the root remembers the latest names: `session/file`, one a line.
const REMEMBERED_NAMES = 2000;

export interface OutputId {
  session: string;
  file: string;
}

export function readSweptLog(root: string): OutputId[] {
  return readPrivateText(join(root, SWEPT_LOG_NAME))
    .split('\n')
    .flatMap((line) => {
      const [session, file] = line.split('/');
      return session && file ? { session, file } : [];
    });
}

export function extendSweptLog(root: string, swept: OutputId[]): void {
  const lines = [...readSweptLog(root), ...swept]
    .slice(-REMEMBERED_NAMES)
    .map(({ session, file }) => `${session}/${file}\n`);
  replacePrivateText(join(root, SWEPT_LOG_NAME), lines.join(''));
}
