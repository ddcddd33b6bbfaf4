import { write } from 'node:fs';
import type { Capture, StreamName } from '../capture/capture.js';
import { errorCode } from '../errors.js';
import { readSwitch } from '../settings/settings.js';
import type { PresentationFlags } from './presenters/choose.js';
import { STREAM_FDS } from './presenters/plain.js';
import { divertPrinting, hasReaderGone, noteWriteError, STDERR } from './print.js';
import type { SignalRelay } from './signals.js';

const BACKLOG_BYTES = 1024 * 1024;

/** Undefined without `--tee`. */
export function startLiveOutput({ tee, json }: PresentationFlags): LiveOutput | undefined {
  return (tee ?? readSwitch('tee')) ? new LiveOutput(json ?? false) : undefined;
}

/**
 * Printing for `--tee`. A write waits for its reader, and timeouts and signals must not, so all that is printed goes
 * through one queue, in order, and is written from another thread.
 */
class LiveOutput {
  private readonly json: boolean;
  private readonly queue: { fd: number; data: string | Buffer }[] = [];
  private backlogBytes = 0;
  private emptied: Promise<void> | undefined;

  constructor(json: boolean) {
    this.json = json;
    divertPrinting((fd, data) => {
      if (hasReaderGone(fd)) return;
      // A chunk's memory is reused.
      this.queue.push({ fd, data: typeof data === 'string' ? data : Buffer.from(data) });
      this.backlogBytes += data.length;
      this.emptied ??= this.writeQueue();
    });
  }

  /** Call this after each chunk. The command then meets a slow or a gone reader as it would in any pipeline. */
  pace(stream: StreamName, source: Pick<Capture, 'pauseUntil' | 'close'>): void {
    if (hasReaderGone(this.json ? STDERR : STREAM_FDS[stream])) source.close(stream);
    else if (this.emptied && this.backlogBytes > BACKLOG_BYTES) source.pauseUntil(this.emptied);
  }

  /** Waits for the reader to take the rest, unless spill is told to end. */
  async finish(signals: SignalRelay): Promise<void> {
    await signals.dieIfEndedDuring(this.emptied);
    divertPrinting();
  }

  private async writeQueue(): Promise<void> {
    for (let next = this.queue.shift(); next; next = this.queue.shift()) {
      const { fd, data } = next;
      await writeAll(fd, typeof data === 'string' ? Buffer.from(data) : data).catch((error: unknown) =>
        noteWriteError(fd, data, error),
      );
      this.backlogBytes -= data.length;
    }
    this.emptied = undefined;
  }
}

function writeAll(fd: number, bytes: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    const writeFrom = (done: number): void => {
      if (done === bytes.length) resolve();
      else
        write(fd, bytes, done, bytes.length - done, null, (error, written) => {
          if (!error) writeFrom(done + written);
          else if (errorCode(error) === 'EAGAIN') setTimeout(writeFrom, 1, done);
          else reject(error);
        });
    };
    writeFrom(0);
  });
}
