let tune: (() => void) | undefined;
let isTuned = false;

/** For a program that owns its process, and so may tune its engine. It is called at most once. */
export function beforeLongOutput(tuneEngine: () => void): void {
  tune = tuneEngine;
}

/** Says that an output does not fit, or that its lines are about to be read for another reason. */
export function expectLongOutput(): void {
  if (!tune || isTuned) return;
  tune();
  isTuned = true;
}

export const isEngineTuned = (): boolean => isTuned;
