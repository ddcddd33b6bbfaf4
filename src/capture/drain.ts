import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { bestEffort } from '../errors.js';

const QUIET_MS = 300;
const CEILING_MS = 700;
const CHECK_EVERY_MS = 25;

/**
 * Waits, after the child has exited, for the end of its output. A background process that keeps a pipe open gets
 * a moment to finish, and the result is then false.
 */
export async function drain(readers: Readable[], bytesSoFar: () => number): Promise<boolean> {
  const stillOpen = () => readers.filter((reader) => !reader.destroyed);
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve) => {
    const resolveIfClosed = () => stillOpen().length === 0 && resolve();
    for (const reader of readers) reader.on('close', resolveIfClosed);
    resolveIfClosed();
    const startedAtMs = Date.now();
    let heard = { atMs: startedAtMs, bytes: bytesSoFar() };
    timer = setInterval(() => {
      const nowMs = Date.now();
      if (bytesSoFar() > heard.bytes) heard = { atMs: nowMs, bytes: bytesSoFar() };
      // Timers run before reads; an immediate runs after them, so what is in the pipe now is never left there.
      if (nowMs - heard.atMs > QUIET_MS || nowMs - startedAtMs > CEILING_MS) setImmediate(resolve);
    }, CHECK_EVERY_MS);
  });
  clearInterval(timer);
  const held = stillOpen();
  for (const reader of held) handToDrainer(reader);
  return held.length === 0;
}

/** Without a reader, the background process would die of SIGPIPE at its next write. */
function handToDrainer(reader: Readable): void {
  bestEffort(() =>
    spawn('/bin/cat', [], { stdio: [reader, 'ignore', 'ignore'], detached: true, cwd: '/' })
      .on('error', () => {})
      .unref(),
  );
  reader.destroy();
}
