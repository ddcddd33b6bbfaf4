import type { Span } from '../../text/long-line.js';

/** `name` is what a mask calls it: `$NPM_TOKEN` or `GitHub token`. */
export interface Secret {
  name: string;
  value: string;
}

/** Where a secret is. */
export interface SecretSpan extends Span {
  name: string;
}

const PADDING = /(\[masked[^[\]*]{0,80})\*+\]/g;

/**
 * What stands for a secret in an output. It has the secret's length, so that no offset moves, and says as much as
 * fits: `[masked $NPM_TOKEN****]`, `[masked**]` or `*****`.
 */
export function paddedMask({ name, start, end }: SecretSpan): string {
  const label = [`[masked ${name}`, '[masked'].find((text) => text.length < end - start);
  return label ? `${label.padEnd(end - start - 1, '*')}]` : '*'.repeat(end - start);
}

export function maskMaySay(name: string, text: string): boolean {
  return `masked ${name}`.toLowerCase().includes(text.toLowerCase());
}

/** Text with each span replaced by `[masked NAME]`, and with the padding taken out of the masks that it had. */
export function withMasks(text: string, spans: SecretSpan[]): string {
  let masked = '';
  let at = 0;
  for (const { name, start, end } of mergeSpans(spans)) {
    masked += `${text.slice(at, start)}[masked ${name}]`;
    at = end;
  }
  masked += text.slice(at);
  return masked.includes('*]') ? masked.replace(PADDING, '$1]') : masked;
}

/** In order. Spans that overlap become one, under the name of the first. */
export function mergeSpans(spans: SecretSpan[]): SecretSpan[] {
  const merged: SecretSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}
