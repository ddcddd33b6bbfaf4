import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import type { PipeEnds } from './real-pipes.js';

/** A read locks the pipe, so a larger one stalls the writer; this much also stays in the CPU's cache. */
const READ_BYTES = 128 * 1024;
const UNBLOCK_CHECK_MS = 1;
const UNBLOCK_CHECKS = 60_000;

/** Reads a pipe or socket into one reused buffer. */
export function readPipe(fd: number, onChunk: (chunk: Buffer) => void): Socket {
  const buffer = Buffer.allocUnsafeSlow(READ_BYTES);
  const callback = (length: number) => {
    onChunk(buffer.subarray(0, length));
    return true;
  };
  const options: SocketConstructorOpts & { onread: OnReadOpts } = {
    fd,
    readable: true,
    writable: false,
    onread: { buffer, callback },
  };
  return new Socket(options);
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
