import { fstatSync } from 'node:fs';
import type { Reply } from '../../capture/reply.js';
import { succeeded } from '../../outcome.js';
import { render } from '../../reply/frame.js';
import type { Palette } from '../../reply/palette.js';
import { bytesOmittedMarker } from '../../text/long-line.js';
import { stdoutPalette } from '../colour.js';
import { isTerminal, print, STDERR, STDOUT } from '../print.js';
import { type Presentation, type Presenter, plainPresenter } from './plain.js';
import { StatusLine } from './status-line.js';

/** For a person: a live status line, and an excerpt in which spill's own lines stand back. */
export function terminalPresenter(presentation: Presentation): Presenter {
  // Behind a pipe there may be a pager, which owns the screen.
  const ownsScreen = isTerminal(STDERR) && !fstatSync(STDOUT).isFIFO() && process.env.TERM !== 'dumb';
  let status: StatusLine | undefined;
  const plain = plainPresenter(presentation, {
    say(line) {
      status?.erase();
      print(STDERR, `${line}\n`);
    },
  });
  return {
    begin(recorder) {
      if (ownsScreen && !presentation.quiet && !presentation.tee)
        status = new StatusLine(recorder, presentation.trusted);
      plain.begin(recorder);
    },
    output: plain.output,
    async end(reply) {
      status?.stop();
      plain.end(reply.spilled ? { ...reply, text: paintExcerpt(reply, await stdoutPalette()) } : reply);
    },
  };
}

function paintExcerpt(reply: Reply, palette: Palette): string {
  const [status, ...rest] = reply.layout ?? [];
  const statusColour =
    reply.exitCode === null ? palette.pending : succeeded(reply) ? palette.success : palette.failure;
  const painted = rest.map(({ text, omittedBytes = [], ...line }) => ({
    ...line,
    text: omittedBytes
      .map(bytesOmittedMarker)
      .reduce((soFar, marker) => soFar.replace(marker, () => palette.frame(marker)), text),
  }));
  return `${statusColour(status?.text ?? '')}\n${render(painted, palette)}`;
}
