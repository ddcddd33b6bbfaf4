let listener: (() => void) | undefined;

/** For a program that owns its process, and so may tune its engine. It is called at most once. */
export function beforeLongOutput(prepare: () => void): void {
  listener = prepare;
}

/** Says that an output does not fit, or that its lines are about to be read for another reason. */
export function expectLongOutput(): void {
  listener?.();
  listener = undefined;
}
