import ms from 'ms';
import { SpillError } from '../errors.js';
import { formatCount, oneLine } from '../text/format.js';

/** A number, or one as people type it: `200k`, `200,000`, `1.5GB`, `90s`, `7 days`. */
export type Quantity = number | string;

/** Here and below, `name` is the library's key, such as `maxFile`, or the variable that gave the value. */
export function invalidOption(name: string, needs: string, value: unknown, advice: string): SpillError {
  return new SpillError(
    'INVALID_OPTION',
    (spell) => `${spell(name)} needs ${needs}, got "${oneLine(String(value), 60)}". ${advice}`,
  );
}

function scaled(value: Quantity, unitPattern: RegExp, base: number): number {
  if (typeof value === 'number') return value;
  const [, digits, unit = ''] =
    /^(\d{1,3}(?:[,_ ]\d{3})+|\d*\.?\d+)\s*([a-z]*)$/i.exec(String(value).trim()) ?? [];
  const prefix = unitPattern.exec(unit);
  if (!digits || !prefix) return Number.NaN;
  const power = prefix[1] ? 'kmgt'.indexOf(prefix[1].toLowerCase()) + 1 : 0;
  // Rounding to 15 digits makes 1.1k a whole number.
  return Number((Number(digits.replace(/[,_ ]/g, '')) * base ** power).toPrecision(15));
}

export function parseCount(
  name: string,
  value: Quantity,
  min: number,
  max = Number.MAX_SAFE_INTEGER,
): number {
  const count = scaled(value, /^([km])?$/i, 1000);
  if (Number.isInteger(count) && count >= min && count <= max) return count;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${formatCount(max)}`;
  throw invalidOption(
    name,
    `a whole number ${range}`,
    value,
    `Try ${Math.min(Math.max(min * 20, 50), max)}.`,
  );
}

/** 1KB is 1,024 bytes. */
export function parseSize(name: string, value: Quantity, minBytes = 0): number {
  const bytes = Math.floor(scaled(value, /^(?:([kmgt])i?)?b?$/i, 1024));
  if (Number.isSafeInteger(bytes) && bytes >= minBytes) return bytes;
  const needs = minBytes > 0 ? `a size of at least ${formatCount(minBytes)} bytes` : 'a size';
  throw invalidOption(name, needs, value, 'Try 500MB or 2GB.');
}

/** A number is milliseconds. Text needs a unit, or `7` meant as days would empty a store. */
export function parseDuration(name: string, value: Quantity): number {
  const text = String(value).trim();
  const typed: number | undefined = /^.{1,40}[a-z]$/i.test(text) ? ms(text as ms.StringValue) : undefined;
  const durationMs = typeof value === 'number' ? value : typed;
  if (durationMs !== undefined && durationMs >= 0) return durationMs;
  const needs = typeof value === 'number' ? 'zero or more milliseconds' : 'a duration with a unit';
  throw invalidOption(name, needs, value, 'Try 90s, 12h or 7d.');
}
