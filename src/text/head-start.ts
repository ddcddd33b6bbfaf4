// While a command runs, readers begin on its output. The reply takes over from each one that it turns out to need.
import type { ByteSource } from './source.js';
import type { View } from './view.js';

export interface Begun {
  /** How many it has read. */
  readonly bytes: number;
}

/** Goes through an unmasked output in order. What it finds does not depend on when it was asked to advance. */
export interface EarlyReader extends Begun {
  /** Reads the next block of an output that is still growing. False if it has nothing to do for now. */
  advance(soFar: View): boolean;
}

const waiting = new WeakMap<ByteSource, Begun[]>();

/** The readers must have been given the start of the same bytes. */
export function handOver({ source }: View, readers: Begun[]): void {
  waiting.set(source, readers);
}

/** The reader of one class that has begun on this output. It can be taken only once. */
export function takeOver<Reader extends Begun>(
  { source }: View,
  readerClass: abstract new (...args: never[]) => Reader,
): Reader | undefined {
  const readers = waiting.get(source) ?? [];
  const at = readers.findIndex((reader) => reader instanceof readerClass);
  return at < 0 ? undefined : (readers.splice(at, 1)[0] as Reader);
}
