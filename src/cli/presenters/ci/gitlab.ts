import { randomCallId } from '../../../ids.js';
import { describeOutcome, succeeded } from '../../../outcome.js';
import { print, STDERR, STDOUT } from '../../print.js';
import { type Presentation, type Presenter, plainPresenter } from '../plain.js';
import { latin1Bytes, WholeLines } from './whole-lines.js';

/** GitLab CI: the full log is in a collapsed section, and so is an excerpt, unless it shows a failure. */
export function gitlabPresenter(presentation: Presentation): Presenter {
  const { json, tee } = presentation;
  const plain = plainPresenter(presentation);
  const logFd = json ? STDERR : STDOUT;
  const relay = () =>
    new WholeLines((lines) =>
      print(logFd, latin1Bytes(lines.replace(/section_(?=(?:start|end):\d)/g, 'section-'))),
    );
  const relays = { stdout: relay(), stderr: relay() };
  let closeLog: (() => void) | undefined;

  return {
    begin(recorder) {
      if (tee) closeLog = openSection(logFd, 'Full output', true);
      plain.begin(recorder);
    },
    output(chunk, stream) {
      if (tee) relays[stream].push(chunk);
    },
    end(reply) {
      for (const lines of Object.values(relays)) lines.flush();
      closeLog?.();
      const closeExcerpt =
        reply.spilled && !json
          ? openSection(STDOUT, `Excerpt: ${describeOutcome(reply)}`, succeeded(reply))
          : undefined;
      plain.end(reply);
      closeExcerpt?.();
    },
  };
}

function openSection(fd: number, title: string, collapsed: boolean): () => void {
  const name = `spill_${randomCallId()}`;
  const marker = (edge: string, options = '') =>
    `\x1b[0Ksection_${edge}:${Math.floor(Date.now() / 1000)}:${name}${options}\r\x1b[0K`;
  print(fd, `${marker('start', collapsed ? '[collapsed=true]' : '')}${title}\n`);
  return () => print(fd, `${marker('end')}\n`);
}
