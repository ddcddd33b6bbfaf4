import { BYTES_PER_TOKEN, fitsTokens } from '../reply/cost.js';
import { Frame, render } from '../reply/frame.js';
import type { OutputRecord } from '../store/sidecar.js';
import { cleanText } from '../text/clean.js';
import { View } from '../text/view.js';
import { isTrusted } from '../trust/provenance.js';
import { withScan } from '../trust/scan.js';

/** Decides whether an output is small enough to be shown whole. */
export class PassThrough {
  /** Anything longer is sure not to pass. */
  readonly maxBytes: number;
  private readonly thresholdTokens: number;
  private readonly inlineBytes: number;

  constructor(thresholdTokens: number, inlineBytes = 0) {
    this.thresholdTokens = thresholdTokens;
    this.inlineBytes = inlineBytes;
    this.maxBytes = Math.max(thresholdTokens * BYTES_PER_TOKEN, inlineBytes);
  }

  /** What to show, if it fits: trusted output as it is, untrusted output cleaned, scanned and in its envelope. */
  attempt(output: Buffer, record: OutputRecord): { shown: Buffer; record: OutputRecord } | undefined {
    if (output.length > this.maxBytes) return undefined;
    const passed = isTrusted(record) ? { shown: output, record } : enveloped(output, record);
    return passed.shown.length <= this.inlineBytes || fitsTokens(passed.shown, this.thresholdTokens)
      ? passed
      : undefined;
  }
}

function enveloped(output: Buffer, unscanned: OutputRecord): { shown: Buffer; record: OutputRecord } {
  const record = withScan(unscanned, View.of(output));
  const frame = new Frame(Number.POSITIVE_INFINITY, record);
  const lines = cleanText(output).replace(/\n$/, '').split('\n').map(frame.outgoing);
  return { shown: Buffer.from(render(frame.layOut({ above: [] }, lines))), record };
}
