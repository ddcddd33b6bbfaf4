import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';
import { PIPE_BYTES, type PipeEnds } from './real-pipes.js';

/** Reads a pipe or socket into one reused buffer, which is larger than the pipe so that one read empties it. */
export function readPipe(fd: number, onChunk: (chunk: Buffer) => void): Socket {
  const buffer = Buffer.allocUnsafeSlow(2 * PIPE_BYTES);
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

  constructor({ readFd, writeFd }: PipeEnds, onChunk: (chunk: Buffer) => void) {
    this.writeFd = writeFd;
    this.writer = new Socket({ fd: writeFd, readable: false, writable: true });
    // A Node child makes the shared end non-blocking: it then drops output at exit, and its siblings get EAGAIN.
    const keepBlocking = () => this.writer._handle?.setBlocking(true);
    keepBlocking();
    this.reader = readPipe(readFd, (chunk) => {
      keepBlocking();
      onChunk(chunk);
    });
  }

  /** Until this is called, the reader cannot reach the end of the file. */
  releaseWriteEnd(): void {
    this.writer.destroy();
  }
}
