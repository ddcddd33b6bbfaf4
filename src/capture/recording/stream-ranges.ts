import type { OutputRecord } from '../../store/sidecar.js';
import type { Span } from '../../text/long-line.js';
import type { StreamName } from '../capture.js';
import type { OutputChunk } from '../reply.js';

/** Past this many stretches, being on stderr says nothing about a line. */
const MAX_STDERR_RANGES = 256;

/** Which stream each stretch of an output came from. */
export class StreamRanges {
  private ranges: (Span & { stream: StreamName })[] | undefined = [];
  private readonly passingBytes: number;

  /** An output of up to `passingBytes` may be printed whole, so all its stretches are kept, however many. */
  constructor(passingBytes: number) {
    this.passingBytes = passingBytes;
  }

  add(stream: StreamName, start: number, end: number): void {
    const last = this.ranges?.at(-1);
    if (last?.stream === stream) last.end = end;
    else if (this.ranges && this.ranges.push({ stream, start, end }) > 2 * MAX_STDERR_RANGES + 1)
      if (end > this.passingBytes) this.ranges = undefined;
  }

  /** For an output that is printed whole. */
  chunksOf(output: Buffer): OutputChunk[] {
    return (this.ranges ?? []).map(({ stream, start, end }) => ({
      stream,
      bytes: output.subarray(start, end),
    }));
  }

  /** Those within the first `bytes`, where offsets in the output and in its file agree. */
  stderrRanges(bytes: number): OutputRecord['stderrRanges'] {
    const ranges = (this.ranges ?? []).filter(({ stream, start }) => stream === 'stderr' && start < bytes);
    if (ranges.length === 0 || ranges.length > MAX_STDERR_RANGES) return undefined;
    return ranges.map(({ start, end }) => [start, Math.min(end, bytes)]);
  }
}
