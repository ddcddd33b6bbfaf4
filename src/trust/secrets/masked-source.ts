import { type Block, type ByteSource, LF, type Masking } from '../../text/source.js';
import { findFormatsInBytes, mayHoldKey } from './format-search.js';
import { FORMAT_NAMES, MAX_FORMAT_BYTES } from './formats.js';
import type { KnownValues } from './known-values.js';
import { maskMaySay, mergeSpans, paddedMask, type SecretSpan } from './mask.js';

const PAGE_BYTES = 8 * 1024;
/** A big read is likely to be followed by the next, so it searches this many pages together and spares their margins. */
const BATCH_PAGES = 32;
/** An output may have a secret on every line, so only this many are remembered. */
const MAX_REMEMBERED_SPANS = 50_000;

const NO_SPANS: SecretSpan[] = [];

let searchBuffer: Buffer | undefined;

/** An output with its secrets overwritten. A page is searched when it is first read, so what is not read costs nothing. */
export class MaskedSource implements ByteSource {
  readonly size: number;
  readonly masking: Masking & { hasMasked: boolean };
  readonly known: KnownValues;
  private readonly spansByPage = new Map<number, SecretSpan[]>();
  private rememberedSpans = 0;

  constructor(original: ByteSource, known: KnownValues) {
    this.size = original.size;
    const names = () => [...FORMAT_NAMES, ...known.secrets.map(({ name }) => name)];
    const maySay = (text: string) => names().some((name) => maskMaySay(name, text));
    this.masking = { original, hasMasked: false, maySay };
    this.known = known;
  }

  readInto(target: Buffer, offset: number): number {
    const count = this.masking.original.readInto(target, offset);
    const end = offset + count;
    for (let page = Math.floor(offset / PAGE_BYTES); page * PAGE_BYTES < end; page++) {
      // Each page paints only itself, so that the result does not depend on how a reader divides the output.
      const from = Math.max(offset, page * PAGE_BYTES);
      const to = Math.min(end, (page + 1) * PAGE_BYTES);
      for (const span of this.spansByPage.get(page) ??
        this.search(page, count > 4 * PAGE_BYTES ? BATCH_PAGES : 1)) {
        if (span.start >= to) break;
        if (span.end <= from) continue;
        const start = Math.max(from, span.start);
        const mask = paddedMask(span).slice(start - span.start, Math.min(to, span.end) - span.start);
        target.write(mask, start - offset, 'latin1');
      }
    }
    return count;
  }

  /** Remembers the spans of some pages, and gives those of the first. */
  private search(firstPage: number, pageCount: number): SecretSpan[] {
    const { bytes, offset } = this.readRound(firstPage * PAGE_BYTES, pageCount * PAGE_BYTES);
    const spans = mergeSpans([...this.known.find(bytes), ...findFormatsInBytes(bytes)]).map(
      ({ name, start, end }) => ({ name, start: offset + start, end: offset + end }),
    );
    this.masking.hasMasked ||= spans.length > 0;
    this.rememberedSpans += spans.length;
    if (this.rememberedSpans > MAX_REMEMBERED_SPANS) {
      this.spansByPage.clear();
      this.rememberedSpans = spans.length;
    }
    for (let page = firstPage; page < firstPage + pageCount; page++) {
      const own = spans.filter(
        ({ start, end }) => end > page * PAGE_BYTES && start < (page + 1) * PAGE_BYTES,
      );
      this.spansByPage.set(page, own.length > 0 ? own : NO_SPANS);
    }
    return this.spansByPage.get(firstPage) as SecretSpan[];
  }

  /** Some bytes with a margin on either side, so that a secret across an edge is seen whole. */
  private readRound(start: number, length: number): Block {
    const offset = Math.max(0, start - MAX_FORMAT_BYTES);
    searchBuffer ??= Buffer.allocUnsafeSlow(BATCH_PAGES * PAGE_BYTES + 2 * MAX_FORMAT_BYTES);
    const window = searchBuffer.subarray(0, length + 2 * MAX_FORMAT_BYTES);
    const bytes = window.subarray(0, this.masking.original.readInto(window, offset));
    if (mayHoldKey(bytes)) return { bytes, offset };
    // Any other secret is on one line.
    const lineStart = bytes.lastIndexOf(LF, start - offset) + 1;
    const lineEnd = bytes.indexOf(LF, start - offset + length - 1) + 1 || bytes.length;
    return { bytes: bytes.subarray(lineStart, lineEnd), offset: offset + lineStart };
  }
}
