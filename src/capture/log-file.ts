import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { errorCode, errorMessage, SpillError } from '../errors.js';
import { oneLine } from '../text/format.js';

const CHUNK_BYTES = 256 * 1024;
const GZIP_MAGIC = '1f8b';
/** Without one of these byte-order marks a file is UTF-8, and is kept byte for byte. */
const ENCODINGS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

type Chunks = AsyncIterable<Buffer>;

/** A log file's text as UTF-8, unzipped if it is gzip. */
export async function* readLogFile(path: string): AsyncGenerator<Buffer> {
  try {
    refuseNonFile(path);
    const file = await peek(createReadStream(path, { highWaterMark: CHUNK_BYTES }));
    const { mark, chunks } = file.mark === GZIP_MAGIC ? await peek(await gunzip(file.chunks)) : file;
    const encoding = ENCODINGS[mark];
    yield* encoding ? toUtf8(chunks, encoding) : chunks;
  } catch (error) {
    if (error instanceof SpillError) throw error;
    throw errorCode(error)?.startsWith('Z_')
      ? unreadable(
          path,
          `is a corrupt or incomplete gzip file (${errorMessage(error)}). Download it again, or pipe what zcat can recover into spill`,
        )
      : unreadable(
          path,
          `cannot be read (${errorCode(error) ?? errorMessage(error)}). Check its permissions, or pipe it into spill`,
        );
  }
}

function refuseNonFile(path: string): void {
  const stats = statSync(path);
  if (stats.isDirectory()) throw unreadable(path, 'is a folder. Name one log file in it');
  if (!stats.isFile() && !stats.isFIFO())
    throw unreadable(path, 'is a device or a socket. Pipe its text into spill');
}

function unreadable(path: string, problem: string): SpillError {
  return new SpillError('UNREADABLE_FILE', `${oneLine(path)} ${problem}.`);
}

/** A stream's first two bytes in hex, and the whole stream. */
async function peek(stream: Chunks): Promise<{ mark: string; chunks: Chunks }> {
  const iterator = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < 2) {
    const { done, value } = await iterator.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* chunks() {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { mark: start.toString('hex', 0, 2), chunks: chunks() };
}

async function gunzip(chunks: Chunks): Promise<Chunks> {
  const { createGunzip } = await import('node:zlib');
  // An error reaches the reader through the returned stream.
  return pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
}

async function* toUtf8(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}
