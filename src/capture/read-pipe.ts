import { type OnReadOpts, Socket, type SocketConstructorOpts } from 'node:net';

/** A read locks the pipe, so a larger one stalls the writer; this much also stays in the CPU's cache. */
const READ_BYTES = 128 * 1024;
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
    if (++tiny.reads < TINY_READS_PER_MS || socket.isPaused()) return true;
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
