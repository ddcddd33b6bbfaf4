import type { Settings } from '../settings/settings.js';
import { readBytes, unmasked } from '../text/source.js';
import { outputExistsError } from './output-file.js';
import { findByPath } from './refs.js';
import type { OutputRecord } from './sidecar.js';
import { openOutput, type StoredOutput } from './stored-output.js';

/**
 * A host that replays its history hands in a call's result again. That is no clash as long as it is the same result:
 * push its bytes, then `confirm`. Either throws OUTPUT_EXISTS if it is another.
 */
export class Repeat {
  readonly output: StoredOutput;
  private offset = 0;

  /** Undefined if nothing is saved at the path. The caller closes `output`. */
  static at(path: string, settings: Settings): Repeat | undefined {
    const location = findByPath(path);
    return location && new Repeat(openOutput(location, settings));
  }

  private constructor(output: StoredOutput) {
    this.output = output;
  }

  push(chunk: Buffer): void {
    const start = this.offset;
    this.offset += chunk.length;
    this.expect(readBytes(unmasked(this.output.view.source), start, this.offset).equals(chunk));
  }

  /** The same bytes from another producer would take on the first one's trust. */
  confirm({ producerTrustClass }: Pick<OutputRecord, 'producerTrustClass'>): void {
    const { record, view } = this.output;
    const isWhole = record.state !== 'running' && this.offset === view.source.size;
    this.expect(isWhole && record.producerTrustClass === producerTrustClass);
  }

  private expect(isSame: boolean): void {
    if (!isSame) throw outputExistsError(this.output.saved.path);
  }
}
