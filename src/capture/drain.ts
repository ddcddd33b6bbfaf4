import type { Readable } from 'node:stream';
import { bestEffort } from '../errors.js';
import { spawnCat } from './pipes.js';

const QUIET_MS = 300;
const CEILING_MS = 700;
const CHECK_EVERY_MS = 25;
const LAST_TURNS = 8;

/**
 * Waits, after the child has exited, for the end of its output. A background process that keeps a pipe open gets
 * a moment to finish, and the result is then false. `heard` is kept current by the readers.
 */
export async function drain(readers: Readable[], heard: { bytes: number; atMs: number }): Promise<boolean> {
  const stillOpen = () => readers.filter((reader) => !reader.destroyed);
  if (stillOpen().length === 0) return true;
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve) => {
    for (const reader of readers) reader.on('close', () => stillOpen().length === 0 && resolve());
    const startedAtMs = Date.now();
    timer = setInterval(() => {
      const nowMs = Date.now();
      const isQuiet = nowMs - Math.max(heard.atMs, startedAtMs) > QUIET_MS;
      if (isQuiet || nowMs - startedAtMs > CEILING_MS) resolve();
    }, CHECK_EVERY_MS);
  });
  clearInterval(timer);
  // On a stalled machine the time can pass with the command's own output still in the pipe. Each turn reads 2 MB.
  for (
    let turn = 0, before = -1;
    turn < LAST_TURNS && heard.bytes > before && stillOpen().length > 0;
    turn++
  ) {
    before = heard.bytes;
    await new Promise((resolve) => setImmediate(resolve));
  }
  const held = stillOpen();
  for (const reader of held) {
    // Without a reader, the background process would die of SIGPIPE at its next write.
    bestEffort(() => spawnCat(reader, 'ignore').unref());
    reader.destroy();
  }
  return held.length === 0;
}
