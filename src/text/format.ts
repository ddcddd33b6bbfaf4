import { cleanText } from './clean.js';
import { posixQuote, windowsQuote } from './quoting.js';

/** 14200 → `14,200`. `toLocaleString` would load ICU, which costs a third of a start-up. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function pluralize(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

export function formatSize(bytes: number): string {
  let unit = 0;
  let value = bytes;
  for (; value >= 10_000 && unit < 4; unit++) value /= 1024;
  return formatCount(Math.round(value)) + ['B', 'KB', 'MB', 'GB', 'TB'][unit];
}

export function formatDuration(durationMs: number): string {
  if (durationMs < 9950) return `${(durationMs / 1000).toFixed(1)}s`;
  const seconds = Math.round(durationMs / 1000);
  if (seconds < 120) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 120 ? `${minutes}m${seconds % 60}s` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

/** Foreign text (a command, a file name) as one harmless line. */
export function oneLine(text: string, maxLength = 200): string {
  const line = cleanText(text.slice(0, maxLength * 8).replace(/\s+/g, ' ')).trim();
  return line.length > maxLength ? `${[...line].slice(0, maxLength - 1).join('')}…` : line;
}

/** One word of a line for the user's shell, as in a hint. */
export function shellQuote(word: string): string {
  return process.platform === 'win32' ? windowsQuote(word, process.env) : posixQuote(word);
}

export function noteLine(note: string): string {
  return `[spill: ${note}]`;
}

const AGE_UNITS: [suffix: string, seconds: number][] = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
];

/** For example `5s`, `12m` or `3d`. */
export function formatAge(sinceMs: number, nowMs = Date.now()): string {
  const seconds = Math.max(0, (nowMs - sinceMs) / 1000);
  const [suffix, unit] = AGE_UNITS.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / unit)}${suffix}`;
}

/** As JSON and JavaScript spell a character: `\u00e9`. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
