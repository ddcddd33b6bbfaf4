import type { ByteSource } from '../../text/source.js';
import { findFormatsInBytes } from './format-search.js';
import { MAX_FORMAT_BYTES } from './formats.js';
import type { KnownValues } from './known-values.js';
import { mergeSpans, paddedMask, type SecretSpan } from './mask.js';

const PAGE_BYTES = 128 * 1024;
/** An output may have a secret on every line, so only this many are remembered. */
const MAX_REMEMBERED_SPANS = 50_000;

let searchBuffer: Buffer | undefined;

/** An output with its secrets overwritten. A page is searched when it is first read, so what is not read costs nothing. */
export class MaskedSource implements ByteSource {
  readonly size: number;
  readonly masking: { original: ByteSource; hasMasked: boolean };
  private readonly known: KnownValues;
  private readonly spansByPage = new Map<number, SecretSpan[]>();
  private rememberedSpans = 0;

  constructor(original: ByteSource, known: KnownValues) {
    this.size = original.size;
    this.masking = { original, hasMasked: false };
    this.known = known;
  }

  readInto(target: Buffer, offset: number): number {
    const count = this.masking.original.readInto(target, offset);
    const end = offset + count;
    for (let page = Math.floor(offset / PAGE_BYTES); page * PAGE_BYTES < end; page++) {
      // Each page paints only itself, so that the result does not depend on how a reader divides the output.
      const from = Math.max(offset, page * PAGE_BYTES);
      const to = Math.min(end, (page + 1) * PAGE_BYTES);
      for (const span of this.spansOf(page)) {
        if (span.start >= to) break;
        if (span.end <= from) continue;
        const start = Math.max(from, span.start);
        const mask = paddedMask(span).slice(start - span.start, Math.min(to, span.end) - span.start);
        target.write(mask, start - offset, 'latin1');
      }
    }
    return count;
  }

  private spansOf(page: number): SecretSpan[] {
    const remembered = this.spansByPage.get(page);
    if (remembered) return remembered;
    const spans = this.search(page);
    this.rememberedSpans += spans.length;
    if (this.rememberedSpans > MAX_REMEMBERED_SPANS) {
      this.spansByPage.clear();
      this.rememberedSpans = spans.length;
    }
    this.spansByPage.set(page, spans);
    this.masking.hasMasked ||= spans.length > 0;
    return spans;
  }

  /** With a margin on either side, so that a secret across the page's edge is seen whole. */
  private search(page: number): SecretSpan[] {
    const offset = Math.max(0, page * PAGE_BYTES - MAX_FORMAT_BYTES);
    searchBuffer ??= Buffer.allocUnsafeSlow(PAGE_BYTES + 2 * MAX_FORMAT_BYTES);
    const bytes = searchBuffer.subarray(0, this.masking.original.readInto(searchBuffer, offset));
    const spans = mergeSpans([...this.known.find(bytes), ...findFormatsInBytes(bytes)]);
    return spans.map(({ name, start, end }) => ({ name, start: offset + start, end: offset + end }));
  }
}
