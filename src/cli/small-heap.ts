import { setFlagsFromString } from 'node:v8';

/**
 * Makes V8 collect garbage sooner. Left alone, it lets 60 MB of it pile up while a large output is read.
 * V8 refuses every code cache that is loaded under other flags than it was made with, so this waits until it is needed.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
  // The loader may save a code cache at exit, which must be of use to the next start.
  process.prependListener('exit', () =>
    setFlagsFromString('--semi-space-growth-factor=2 --heap-growing-percent=0'),
  );
}
