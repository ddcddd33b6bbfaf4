import { readSync } from 'node:fs';

const CHUNK_BYTES = 1024 * 1024;

/** A byte range of a file, in pieces that each have memory of their own. */
export function* fileChunks(fd: number, start: number, end: number): Generator<Buffer> {
  for (let position = start; position < end; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
    const length = readSync(fd, buffer, 0, buffer.length, position);
    if (length === 0) return;
    position += length;
    yield buffer.subarray(0, length);
  }
}

export function readRange(fd: number, start: number, end: number): Buffer {
  return Buffer.concat([...fileChunks(fd, start, end)]);
}
