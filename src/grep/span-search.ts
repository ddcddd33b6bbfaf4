// Cleaning and masking take several times as long as ripgrep's search, so two threads share a huge output.
import { SecondThread } from '../second-thread.js';
import type { Span } from '../text/long-line.js';
import { type ByteSource, fileSource, type OpenFile, unmasked } from '../text/source.js';
import { KnownValues } from '../trust/secrets/known-values.js';
import type { Secret } from '../trust/secrets/mask.js';
import { MaskedSource } from '../trust/secrets/masked-source.js';
import { Ripgrep } from './ripgrep.js';
import { SearchableText } from './searchable.js';

/** One run of ripgrep, on runs of whole lines of which none is huge. */
export interface SpanSearch {
  expression: string;
  args: string[];
  spans: Span[];
}

interface Task extends SpanSearch {
  file: OpenFile;
  /** Absent for a search without masks. */
  secrets?: Secret[];
  /** Set to 1 once the result is no longer wanted. Ending the thread itself would orphan its ripgrep. */
  isCalledOff: Int32Array;
}

/** A search that ends sooner than this, with all the lines it wants, is not worth a thread. */
const THREAD_AFTER_MS = 20;

export function runRipgrep(
  source: ByteSource,
  { expression, args, spans }: SpanSearch,
  goesOn = () => true,
): Ripgrep {
  const text = new SearchableText(source);
  function* blocks(): Generator<Buffer> {
    for (const span of spans)
      for (const block of text.lines(span)) {
        if (!goesOn()) return;
        yield block;
      }
  }
  return new Ripgrep(expression, args, blocks());
}

/** The numbers that ripgrep prints for each of two searches. The second has none if the first's are enough. */
export async function searchSideBySide(
  source: ByteSource,
  [first, second]: [SpanSearch, SpanSearch],
  areEnough: (numbers: number[]) => boolean,
): Promise<[number[], number[]]> {
  const { file } = unmasked(source);
  const isCalledOff = new Int32Array(new SharedArrayBuffer(4));
  let thread: SecondThread<number[]> | undefined;
  let startAtMs = Date.now() + THREAD_AFTER_MS;
  const startWhenDue = () => {
    if (!file || Date.now() < startAtMs) return true;
    startAtMs = Number.POSITIVE_INFINITY;
    const secrets = source instanceof MaskedSource ? source.known.secrets : undefined;
    thread = SecondThread.start<typeof matchesInFile>('grep', { ...second, file, secrets, isCalledOff });
    return true;
  };
  try {
    const numbers = await runRipgrep(source, first, startWhenDue).numbers();
    if (areEnough(numbers)) return [numbers, []];
    return [numbers, (await thread?.result()) ?? (await runRipgrep(source, second).numbers())];
  } finally {
    Atomics.store(isCalledOff, 0, 1);
    await thread?.result();
  }
}

/** The second thread's part. */
export function matchesInFile({ file, secrets, isCalledOff, ...search }: Task): Promise<number[]> {
  const bytes = fileSource(file.fd, file.size);
  const source = secrets ? new MaskedSource(bytes, new KnownValues(secrets)) : bytes;
  return runRipgrep(source, search, () => Atomics.load(isCalledOff, 0) === 0).numbers();
}
