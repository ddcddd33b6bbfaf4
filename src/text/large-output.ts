/** Enough for thousands of failures, and reading those makes garbage enough to matter. */
const LARGE_BYTES = 256 * 1024;

let listener: (() => void) | undefined;

/** For a program that owns its process, and so may change how it manages memory. It is called at most once. */
export function beforeLargeOutput(prepare: () => void): void {
  listener = prepare;
}

/** Says that the lines of an output of this size are about to be read. */
export function expectOutputOf(bytes: number): void {
  if (bytes <= LARGE_BYTES) return;
  listener?.();
  listener = undefined;
}
