/** Whether a value that was parsed from a file has the expected form. */
type Check = (value: unknown) => boolean;
export const isText: Check = (value) => typeof value === 'string';
export const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
export const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);
export const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(check);
export const oneOf =
  (choices: readonly unknown[]): Check =>
  (value) =>
    choices.includes(value);
export const matching =
  (pattern: RegExp): Check =>
  (value) =>
    typeof value === 'string' && pattern.test(value);
export const shaped =
  (checks: Record<string, Check>): Check =>
  (value) =>
    typeof value === 'object' &&
    value !== null &&
    Object.entries(checks).every(([key, check]) => check((value as Record<string, unknown>)[key]));

/** A call can take only so many arguments. */
const BATCH = 10_000;

/** For thousands of them. It leaves the loops to built-ins, which need no warming up. */
export const countsUpTo =
  (max: number): Check =>
  (value) => {
    if (!Array.isArray(value) || !value.every(Number.isInteger)) return false;
    for (let at = 0; at < value.length; at += BATCH) {
      const batch: number[] = value.slice(at, at + BATCH);
      if (Math.min(...batch) < 0 || Math.max(...batch) > max) return false;
    }
    return true;
  };
