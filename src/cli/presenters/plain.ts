import type { StreamName } from '../../capture/capture.js';
import type { Recorder } from '../../capture/recorder.js';
import type { Reply } from '../../capture/reply.js';
import { describeOutcome } from '../../outcome.js';
import { noteLine } from '../../text/format.js';
import { print, printJson, STDERR, STDOUT } from '../print.js';
import { isStdoutRedirected } from '../redirection.js';
import { replyAsJson } from './json.js';
import { startNotices } from './notices.js';

/** Shows a run to its reader: a pipe, a terminal, a CI log or a harness. */
export interface Presenter {
  /** The output has started to be captured. */
  begin(recorder: Recorder): void;
  output(chunk: Buffer, stream: StreamName): void;
  end(reply: Reply): void | Promise<void>;
}

export interface Presentation {
  json: boolean;
  tee: boolean;
  quiet: boolean;
  trusted: boolean;
}

export const STREAM_FDS = { stdout: STDOUT, stderr: STDERR } as const;

/** What a presenter that builds on the plain one may change. */
export interface Outlets {
  /** Prints the excerpt, or output that fitted. */
  show?(fd: number, data: string | Buffer): void;
  /** Prints one line of spill's own on stderr. */
  say?(line: string): void;
  /** False if a notice may not repeat the command's words. */
  quotesOutput?: boolean;
}

export function plainPresenter(
  { json, tee, quiet, trusted }: Presentation,
  outlets: Outlets = {},
): Presenter {
  const { show = print, say = (line) => print(STDERR, `${line}\n`), quotesOutput = true } = outlets;
  let stopNotices: (() => void) | undefined;
  return {
    begin(recorder) {
      if (!quiet)
        stopNotices = startNotices(recorder, { say, quotesOutput: quotesOutput && trusted && !tee });
    },
    output(chunk, stream) {
      // With --json, stdout holds the one object.
      if (tee) print(json ? STDERR : STREAM_FDS[stream], chunk);
    },
    end(reply) {
      stopNotices?.();
      if (json) {
        printJson(replyAsJson(reply));
      } else if (reply.spilled) {
        show(STDOUT, tee ? `\n${reply.text}` : reply.text);
        if (!tee && isStdoutRedirected()) say(noteLine(cutWarning(reply)));
      } else {
        const whole = reply.chunks ?? [{ stream: 'stdout', bytes: Buffer.from(reply.text) }];
        if (!tee) for (const { stream, bytes } of whole) show(STREAM_FDS[stream], bytes);
        const notes = quiet ? [] : reply.notes;
        if (reply.state === 'timed-out') say(noteLine([`${describeOutcome(reply)}.`, ...notes].join(' ')));
        else for (const note of notes) say(noteLine(note));
      }
    },
  };
}

function cutWarning({ path }: Reply): string {
  return `stdout got an excerpt, not the whole output.${path ? ` All of it is in ${path}` : ''}`;
}
