import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import type { PipeEnds } from './real-pipes.js';

/** A read locks the pipe, so a larger one stalls the writer; this much also stays in the CPU's cache. */
const READ_BYTES = 128 * 1024;
const UNBLOCK_CHECK_MS = 1;
const UNBLOCK_CHECKS = 60_000;
const TINY_READ_BYTES = 512;
const TINY_READS_PER_MS = 8;

/** Reads a pipe or socket into one reused buffer. */
export function readPipe(fd: number, onChunk: (chunk: Buffer) => void): Socket {
  const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
  let tiny = { atMs: 0, reads: 0 };
  const callback = (length: number) => {
    onChunk(buffer.subarray(0, length));
    if (length >= TINY_READ_BYTES) return true;
    if (tiny.atMs !== Date.now()) tiny = { atMs: Date.now(), reads: 0 };
    if (++tiny.reads < TINY_READS_PER_MS) return true;
    // Waking for each of a flood of tiny writes slows the writer too, so they are left to gather.
    setTimeout(() => socket.resume(), 1);
    return false;
  };
  const options: SocketConstructorOpts & { onread: OnReadOpts } = {
    fd,
    readable: true,
    writable: false,
    onread: { buffer, callback },
  };
  const socket = new Socket(options);
  return socket;
}

type BlockableSocket = Socket & { _handle?: { setBlocking(blocking: boolean): void } };

/** A real pipe from a child, with spill's own copy of the write end. */
export class Channel {
  readonly reader: Socket;
  readonly writeFd: number;
  private readonly writer: BlockableSocket;
  private readonly timer: NodeJS.Timeout;

  constructor({ readFd, writeFd }: PipeEnds, onChunk: (chunk: Buffer) => void) {
    this.writeFd = writeFd;
    this.writer = new Socket({ fd: writeFd, readable: false, writable: true });
    // A Node child makes the shared end non-blocking: it then drops output at exit, and its siblings get EAGAIN.
    const keepBlocking = () => this.writer._handle?.setBlocking(true);
    keepBlocking();
    // Its first write may be larger than the pipe, and no read comes before that one.
    let checks = 0;
    this.timer = setInterval(
      () => (++checks > UNBLOCK_CHECKS ? clearInterval(this.timer) : keepBlocking()),
      UNBLOCK_CHECK_MS,
    );
    this.reader = readPipe(readFd, (chunk) => {
      keepBlocking();
      onChunk(chunk);
    });
  }

  /** Until this is called, the reader cannot reach the end of the file. */
  releaseWriteEnd(): void {
    clearInterval(this.timer);
    this.writer.destroy();
  }
}
