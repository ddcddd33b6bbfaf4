import { mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { errorMessage } from '../../../errors.js';
import { randomCallId } from '../../../ids.js';
import { describeOutcome, succeeded } from '../../../outcome.js';
import type { Settings } from '../../../settings/settings.js';
import { noteLine, oneLine } from '../../../text/format.js';
import { print, STDERR, STDOUT } from '../../print.js';
import { type Presentation, type Presenter, plainPresenter } from '../plain.js';
import { latin1Bytes, WholeLines } from './whole-lines.js';

/** GitLab CI: the full log is in a collapsed section, and so is an excerpt, unless it shows a failure. */
export function gitlabPresenter(presentation: Presentation, settings: Settings): Presenter {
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
    async end(reply) {
      for (const lines of Object.values(relays)) lines.flush();
      closeLog?.();
      const closeExcerpt =
        reply.spilled && !json
          ? openSection(STDOUT, `Excerpt: ${describeOutcome(reply)}`, succeeded(reply))
          : undefined;
      plain.end(reply);
      closeExcerpt?.();
      const folder = settings.env.SPILL_ARTIFACTS;
      if (folder && reply.spilled && reply.path)
        await publishTo(resolve(settings.cwd, folder), reply.path, settings);
    },
  };
}

async function publishTo(folder: string, path: string, settings: Settings): Promise<void> {
  const { publishLog } = await import('./published-log.js');
  try {
    mkdirSync(folder, { recursive: true });
    publishLog(path, settings, join(folder, basename(path)));
  } catch (error) {
    print(
      STDERR,
      `${noteLine(`the log could not be copied to SPILL_ARTIFACTS: ${oneLine(errorMessage(error))}`)}\n`,
    );
  }
}

function openSection(fd: number, title: string, collapsed: boolean): () => void {
  const name = `spill_${randomCallId()}`;
  const marker = (edge: string, options = '') =>
    `\x1b[0Ksection_${edge}:${Math.floor(Date.now() / 1000)}:${name}${options}\r\x1b[0K`;
  print(fd, `${marker('start', collapsed ? '[collapsed=true]' : '')}${title}\n`);
  return () => print(fd, `${marker('end')}\n`);
}
