import { readSync } from 'node:fs';

/** Random access to an output's bytes, wherever they are. */
export interface ByteSource {
  readonly size: number;
  /** Fills `target` from `offset`, as far as the source goes, and returns the byte count. */
  readInto(target: Buffer, offset: number): number;
}

export const LF = 0x0a;

export function bufferSource(bytes: Buffer): ByteSource {
  return {
    size: bytes.length,
    readInto: (target, offset) => (offset < bytes.length ? bytes.copy(target, 0, offset) : 0),
  };
}

/** The first `size` bytes of an open file, which may still be growing. */
export function fileSource(fd: number, size: number): ByteSource {
  return {
    size,
    readInto: (target, offset) =>
      readSync(fd, target, 0, Math.max(0, Math.min(target.length, size - offset)), offset),
  };
}

export function readBytes(source: ByteSource, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, source.size) - start));
  return bytes.subarray(0, source.readInto(bytes, start));
}

export interface Block {
  /** Valid only until the next block is read. */
  bytes: Buffer;
  offset: number;
}

const BLOCK_BYTES = 256 * 1024;

/** Reads a range in blocks that end at a line's end, unless one line is longer than a block. */
export function* lineBlocks(source: ByteSource, start = 0, end = source.size): Generator<Block> {
  const buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(BLOCK_BYTES, end - start)));
  for (let offset = start; offset < end; ) {
    const filled = source.readInto(buffer.subarray(0, end - offset), offset);
    if (filled === 0) return;
    const length = offset + filled < end ? buffer.lastIndexOf(LF, filled - 1) + 1 || filled : filled;
    yield { bytes: buffer.subarray(0, length), offset };
    offset += length;
  }
}
