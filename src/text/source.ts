import { readSync } from 'node:fs';

/** Random access to an output's bytes, wherever they are. */
export interface ByteSource {
  readonly size: number;
  /** Fills `target` from `offset`, as far as the source goes, and returns the byte count. */
  readInto(target: Buffer, offset: number): number;
  /** Present if secrets are overwritten as they are read. `original` has the same size and newlines. */
  readonly masking?: Masking;
  /** Present if the bytes are a file's, as they stand. Another thread can then read them too. */
  readonly file?: OpenFile;
}

export interface OpenFile {
  fd: number;
  size: number;
}

export interface Masking {
  readonly original: ByteSource;
  /** Whether any part that has been read held a secret. */
  readonly hasMasked: boolean;
  /** Whether a mask's own words may hold this text, in either case. */
  maySay(text: string): boolean;
}

export const unmasked = (source: ByteSource): ByteSource => source.masking?.original ?? source;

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
    file: { fd, size },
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

export const BLOCK_BYTES = 256 * 1024;

export interface BlockSizes {
  usualBytes: number;
  /** A block grows to this size to keep a line whole. */
  maxBytes: number;
}

/** Reads a range in blocks that end at a line's end, unless one line is longer than a block. */
export function* lineBlocks(
  source: ByteSource,
  start = 0,
  end = source.size,
  { usualBytes, maxBytes }: BlockSizes = { usualBytes: BLOCK_BYTES, maxBytes: BLOCK_BYTES },
  buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(maxBytes, end - start))),
): Generator<Block> {
  for (let offset = start; offset < end; ) {
    let filled = 0;
    let length = 0;
    while (length === 0) {
      const more = buffer.subarray(filled, Math.min(filled + usualBytes, end - offset));
      const count = source.readInto(more, offset + filled);
      const lineEnd = more.subarray(0, count).lastIndexOf(LF) + 1;
      if (count === 0 || offset + filled + count === end) length = filled + count;
      else if (lineEnd > 0) length = filled + lineEnd;
      if (count + filled === 0) return;
      filled += count;
    }
    yield { bytes: buffer.subarray(0, length), offset };
    offset += length;
  }
}

let growthBuffer: Buffer<ArrayBuffer> | undefined;

/** The next block of a growing output, unless it would end in the middle of a line. The next call overwrites it. */
export function wholeLinesAt(
  source: ByteSource,
  offset: number,
  usualBytes = BLOCK_BYTES,
): Buffer | undefined {
  growthBuffer ??= Buffer.allocUnsafeSlow(BLOCK_BYTES);
  const [block] = lineBlocks(
    source,
    offset,
    source.size,
    { usualBytes, maxBytes: BLOCK_BYTES },
    growthBuffer,
  );
  return block?.bytes.at(-1) === LF ? block.bytes : undefined;
}
