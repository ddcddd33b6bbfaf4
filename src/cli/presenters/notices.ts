import type { Recorder } from '../../capture/recorder.js';
import { cleanText } from '../../text/clean.js';
import { formatDuration, noteLine, oneLine, pluralize } from '../../text/format.js';
import { LF } from '../../text/source.js';
import { maskText } from '../../trust/secrets/secrets.js';

const TICK_MS = 250;
const STALL_MS = 1500;
const FIRST_NOTICE_MS = 30_000;
const SIGN_OF_LIFE_MS = 120_000;
/** A test runner's row of dots stalls again and again, and each notice costs the reader tokens. */
const MAX_STALL_NOTICES = 5;
const LINE_BYTES = 1024;

export interface NoticeOptions {
  say(line: string): void;
  /** False for output whose text may not be shown outside its envelope, or is on show already. */
  quotesOutput: boolean;
}

/** Breaks the silence of a slow command, which a harness or CI might kill, or which may be waiting for an answer. */
export function startNotices(recorder: Recorder, options: NoticeOptions): () => void {
  let heard = { bytes: 0, atMs: 0, reported: true };
  let stallNotices = 0;
  let nextNoticeMs = FIRST_NOTICE_MS;

  const timer = setInterval(() => {
    const { bytes, lines, elapsedMs } = recorder.progress;
    if (bytes > heard.bytes) heard = { bytes, atMs: elapsedMs, reported: false };
    if (options.quotesOutput && !heard.reported && elapsedMs - heard.atMs >= STALL_MS) {
      heard.reported = true;
      const unfinished = recorder.tail(1)[0] === LF ? '' : latestLine(recorder);
      if (unfinished && stallNotices++ < MAX_STALL_NOTICES) {
        options.say(`${noteLine('waiting at')} ${unfinished}`);
      }
    }
    if (elapsedMs < nextNoticeMs) return;
    const pointer = nextNoticeMs === FIRST_NOTICE_MS ? recorder.sharePointer() : undefined;
    const howToSee = pointer ? ` See them with \`${pointer.program} read ${pointer.ref} --tail 40\`.` : '';
    options.say(
      noteLine(
        `still running after ${formatDuration(elapsedMs)}; ${pluralize(lines, 'line')} so far.${howToSee}`,
      ),
    );
    nextNoticeMs = elapsedMs + SIGN_OF_LIFE_MS;
  }, TICK_MS);
  return () => clearInterval(timer);
}

function latestLine(recorder: Recorder): string {
  return oneLine(
    maskText(cleanText(recorder.tail(LINE_BYTES)))
      .trimEnd()
      .split('\n')
      .at(-1)
      ?.slice(-200) ?? '',
  );
}
