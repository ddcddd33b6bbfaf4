import { openForReading, withFile } from '../store/private-files.js';
import type { ByteSource } from '../text/source.js';
import type { Piece } from './huge-lines.js';
import { CANDIDATE_ARGS, candidateLines } from './prefilter.js';
import { LINE_NUMBER_ARGS, Ripgrep } from './ripgrep.js';
import type { Query } from './search.js';
import { isPlainSource, SearchableText } from './searchable.js';

/** A file that starts with this much plain text is probably plain throughout. */
const SAMPLE_BYTES = 1024 * 1024;

/**
 * Two short cuts for a big, finished file with no huge line, which ripgrep reads much faster by itself than from
 * a pipe. Each gives undefined where it cannot be exact.
 */
export class FileSearch {
  private readonly path: string;
  private readonly source: ByteSource;
  private readonly query: Query;
  private plainness: 'likely' | 'certain' | 'no';
  private prefiltered: Promise<number[] | undefined> | undefined;

  constructor(path: string, source: ByteSource, query: Query) {
    this.path = path;
    this.source = source;
    this.query = query;
    this.plainness = isPlainSource(source, SAMPLE_BYTES) ? 'likely' : 'no';
  }

  /** ripgrep starts at once, and meanwhile the file is checked for anything to clean. */
  async searchIfPlain(args: string[]): Promise<number[] | undefined> {
    if (this.plainness === 'no') return undefined;
    const search = this.start(this.query.expression, args);
    if (this.plainness === 'likely') this.plainness = isPlainSource(this.source) ? 'certain' : 'no';
    if (this.plainness === 'certain') return search.numbers();
    await search.stop();
    return undefined;
  }

  /** Every matching line of a file that needs cleaning. */
  prefilteredLines(): Promise<number[] | undefined> | undefined {
    if (this.plainness === 'no' && this.query.rawExpression)
      this.prefiltered ??= this.prefilter(this.query.rawExpression);
    return this.prefiltered;
  }

  private async prefilter(rawExpression: string): Promise<number[] | undefined> {
    const candidates = await candidateLines(this.source, this.start(rawExpression, CANDIDATE_ARGS));
    if (!candidates) return undefined;
    const input = new SearchableText(this.source).pieces(candidates);
    const positions = await new Ripgrep(this.query.expression, LINE_NUMBER_ARGS, input).numbers();
    return positions.map((position) => (candidates[position - 1] as Piece).line);
  }

  private start(expression: string, args: string[]): Ripgrep {
    return withFile(openForReading(this.path), (fd) => new Ripgrep(expression, args, fd));
  }
}
