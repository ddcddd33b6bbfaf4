import { pipeline, Readable } from 'node:stream';
import { bestEffort, errorCode, errorMessage, SpillError } from '../../errors.js';
import { oneLine, shellQuote } from '../../text/format.js';
import { PACKINGS, type Packing, packingOf, SNIFFED_BYTES } from './packing.js';

export type Chunks = AsyncIterable<Buffer>;

/** With larger chunks, more of them pile up between two garbage collections. */
export const CHUNK_BYTES = 64 * 1024;
/** Docker splits a line at 16 KB, so no record of its own comes near this. */
const MAX_RECORD_LENGTH = 1024 * 1024;

/** Where a log's bytes come from, for messages. */
export interface Origin {
  name: string;
  /** The shell line that prints the bytes. */
  printedBy: string;
}

export const fileOrigin = (path: string): Origin => ({ name: path, printedBy: `cat ${shellQuote(path)}` });

/** A log that is packed in a way that another program must undo. */
export class NeedsFilter extends SpillError {}

export function unreadable(name: string, problem: string): SpillError {
  return new SpillError('UNREADABLE_FILE', `${oneLine(name)} ${problem}.`);
}

/** A log's text as UTF-8. Plain UTF-8 is kept byte for byte. */
export async function* unpack(bytes: Chunks, origin: Origin): AsyncGenerator<Buffer> {
  const layers: AsyncIterator<Buffer>[] = [];
  try {
    let { packing, chunks } = await peek(bytes, layers);
    const isZipped = packing === PACKINGS.gzip;
    if (isZipped) ({ packing, chunks } = await peek(await gunzip(chunks), layers));
    if (packing?.filter) {
      const line = [origin.printedBy, ...(isZipped ? ['gzip -dc'] : []), packing.filter, 'spill show'].join(
        ' | ',
      );
      const way =
        packing === PACKINGS.zip
          ? 'Save it as a file, and name that: spill show logs.zip'
          : `Read it with: ${line}`;
      throw new NeedsFilter('UNREADABLE_FILE', `${oneLine(origin.name)} is ${packing.name}. ${way}`);
    }
    if (packing === PACKINGS.docker) yield* dockerText(chunks);
    else if (packing === PACKINGS['utf-16le']) yield* toUtf8(chunks, 'utf-16le');
    else yield* packing === PACKINGS['utf-16be'] ? toUtf8(chunks, 'utf-16be') : chunks;
  } catch (error) {
    if (error instanceof SpillError) throw error;
    throw errorCode(error)?.startsWith('Z_')
      ? unreadable(
          origin.name,
          `is a corrupt or incomplete gzip file (${errorMessage(error)}). Download it again, or pipe what zcat can recover into spill`,
        )
      : unreadable(
          origin.name,
          `cannot be read (${errorCode(error) ?? errorMessage(error)}). Check its permissions, or pipe it into spill`,
        );
  } finally {
    // A layer that fails leaves those under it open.
    for (const layer of layers) void layer.return?.()?.catch(() => {});
  }
}

/** A stream's packing, and the whole stream. */
async function peek(
  stream: Chunks,
  layers: AsyncIterator<Buffer>[],
): Promise<{ packing?: Packing; chunks: Chunks }> {
  const iterator = stream[Symbol.asyncIterator]();
  layers.push(iterator);
  let start = Buffer.alloc(0);
  while (start.length < SNIFFED_BYTES) {
    const { done, value } = await iterator.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* chunks() {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { packing: packingOf(start), chunks: chunks() };
}

async function gunzip(chunks: Chunks): Promise<Chunks> {
  const { createGunzip } = await import('node:zlib');
  // An error reaches the reader through the returned stream.
  return pipeline(
    Readable.from(chunks, { objectMode: false }),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    () => {},
  );
}

async function* toUtf8(chunks: Chunks, encoding: string): Chunks {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** `{"log":"text\n","stream":"stdout","time":"…"}` for each line. Anything else, such as a torn last record, stays as it is. */
async function* dockerText(chunks: Chunks): Chunks {
  const decoder = new TextDecoder();
  const textOf = (record: string): string => {
    const log: unknown = bestEffort(() => JSON.parse(record).log);
    return typeof log === 'string' ? log : record;
  };
  let unfinished = '';
  for await (const chunk of chunks) {
    const records = (unfinished + decoder.decode(chunk, { stream: true })).split(/(?<=\n)/);
    unfinished =
      /\n$/.test(records.at(-1) ?? '') || unfinished.length > MAX_RECORD_LENGTH ? '' : (records.pop() ?? '');
    yield Buffer.from(records.map(textOf).join(''));
  }
  yield Buffer.from(textOf(unfinished + decoder.decode()));
}
