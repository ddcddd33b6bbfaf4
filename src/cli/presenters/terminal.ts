import { fstatSync } from 'node:fs';
import type { Reply } from '../../capture/reply.js';
import { PLAIN } from '../../reply/palette.js';
import { cleanText } from '../../text/clean.js';
import { isAgent } from '../audience.js';
import { stdoutPalette } from '../colour.js';
import { isTerminal, STDERR, STDOUT } from '../print.js';
import { paintExcerpt } from './painted-excerpt.js';
import { type Presentation, type Presenter, plainPresenter, STREAM_FDS } from './plain.js';
import { WatchedRun } from './watched-run.js';

/** For a person: the latest lines while the command runs, and then an excerpt in colour. */
export async function terminalPresenter(presentation: Presentation): Promise<Presenter> {
  const plain = plainPresenter(presentation);
  if (isAgent()) return plain;
  // Behind a pipe there may be a pager, which owns the screen.
  const ownsScreen = isTerminal(STDERR) && !fstatSync(STDOUT).isFIFO() && process.env.TERM !== 'dumb';
  const palette = ownsScreen ? await stdoutPalette() : PLAIN;
  let live: WatchedRun | undefined;
  return {
    ...plain,
    begin(recorder) {
      if (!ownsScreen || presentation.quiet || presentation.tee) return plain.begin(recorder);
      live = new WatchedRun(recorder, palette, presentation.trusted);
    },
    async end(reply) {
      live?.stop();
      if (presentation.json) return plain.end(reply);
      return plain.end(
        reply.spilled ? { ...reply, text: await paintExcerpt(reply) } : withoutPrinted(reply, live?.printed),
      );
    },
  };
}

/** What was printed before a prompt is not printed again, unless it was masked or its place is not the terminal. */
function withoutPrinted(reply: Reply, printed: WatchedRun['printed']): Reply {
  if (!reply.chunks || !printed?.bytes) return reply;
  const start = Buffer.concat(reply.chunks.map(({ bytes }) => bytes)).subarray(0, printed.bytes);
  if (cleanText(start) !== printed.text) return reply;
  let left = printed.bytes;
  const chunks = reply.chunks.map(({ stream, bytes }) => {
    const rest = isTerminal(STREAM_FDS[stream]) ? bytes.subarray(Math.max(0, left)) : bytes;
    left -= bytes.length;
    return { stream, bytes: rest };
  });
  return { ...reply, chunks };
}
