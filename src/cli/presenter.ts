import type { Intake } from '../api/intake.js';
import type { Reply } from '../api/reply.js';
import type { StreamName } from '../capture/capture.js';
import { noteLine } from '../excerpt/header.js';
import { describeOutcome } from '../outcome.js';
import { startNotices } from './notices.js';
import { isTerminal, print, printJson, STDERR, STDOUT } from './print.js';

/** Shows a run to its reader: a pipe, a terminal, a CI log or a harness. */
export interface Presenter {
  /** The output has started to be captured. */
  begin(intake: Intake): void;
  output(chunk: Buffer, stream: StreamName): void;
  end(reply: Reply): void;
}

export interface Presentation {
  json: boolean;
  tee: boolean;
  quiet: boolean;
  trusted: boolean;
}

export const STREAM_FDS = { stdout: STDOUT, stderr: STDERR } as const;

export function plainPresenter({ json, tee, quiet, trusted }: Presentation): Presenter {
  let stopNotices: (() => void) | undefined;
  const say = (line: string) => void print(STDERR, `${line}\n`);
  return {
    begin(intake) {
      if (!quiet) stopNotices = startNotices(intake, { say, quotesOutput: trusted && !tee });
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
        print(STDOUT, tee ? `\n${reply.text}` : reply.text);
        if (isTerminal(STDERR) && !isTerminal(STDOUT)) say(noteLine(cutWarning(reply)));
      } else {
        if (!tee) printWhole(reply);
        if (reply.state === 'timed-out') say(noteLine(`${describeOutcome(reply)}.`));
        if (!quiet) for (const note of reply.notes) say(noteLine(note));
      }
    },
  };
}

function printWhole({ chunks, text }: Reply): void {
  if (!chunks) print(STDOUT, text);
  for (const { stream, bytes } of chunks ?? []) print(STREAM_FDS[stream], bytes);
}

function cutWarning({ path }: Reply): string {
  return `stdout got an excerpt, not the whole output.${path ? ` All of it is in ${path}` : ''}`;
}

/** An excerpt's lines stand once, in `parts`; `text` is kept for output that has none. */
export function replyAsJson({ chunks: _chunks, text, ...data }: Reply): object {
  return data.spilled ? data : { ...data, text };
}
