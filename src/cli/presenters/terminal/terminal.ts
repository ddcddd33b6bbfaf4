import { fstatSync } from 'node:fs';
import type { Reply } from '../../../capture/reply.js';
import { PLAIN } from '../../../reply/palette.js';
import { cleanText } from '../../../text/clean.js';
import { isAgent } from '../../audience.js';
import { stdoutPalette } from '../../colour.js';
import { isTerminal, STDERR, STDOUT } from '../../print.js';
import { type Presentation, type Presenter, plainPresenter, STREAM_FDS } from '../plain.js';
import { paintExcerpt } from './painted-excerpt.js';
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
      const rest = presentation.json ? undefined : withoutPrinted(reply, live?.printed);
      if (!rest) live?.leavePrompt();
      const isPainted = reply.spilled && !presentation.json;
      return plain.end(rest ?? (isPainted ? { ...reply, text: await paintExcerpt(reply) } : reply));
    },
  };
}

/** Output that fitted, less what was printed before prompts. Undefined if that is not its start, as when it was masked. */
function withoutPrinted(reply: Reply, printed: WatchedRun['printed']): Reply | undefined {
  if (!reply.chunks || !printed?.bytes) return undefined;
  const start = Buffer.concat(reply.chunks.map(({ bytes }) => bytes)).subarray(0, printed.bytes);
  if (cleanText(start) !== printed.text) return undefined;
  let left = printed.bytes;
  const chunks = reply.chunks.map(({ stream, bytes }) => {
    const rest = isTerminal(STREAM_FDS[stream]) ? bytes.subarray(Math.max(0, left)) : bytes;
    left -= bytes.length;
    return { stream, bytes: rest };
  });
  return { ...reply, chunks };
}
