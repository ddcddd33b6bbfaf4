import { envelopeFor, scanWarning } from '../reply/envelope.js';
import { noteLine } from '../text/format.js';
import type { Provenance } from '../trust/provenance.js';
import type { OutputFrame } from './output-frame.js';

export const asText = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

/** What stands before a body that has no budget and is printed in pieces. */
export function openingText(frame: OutputFrame, provenance: Provenance, summary: string): string {
  const own = [frame.heading(summary), ...frame.notes.map((note) => frame.outgoing(noteLine(note)))];
  const warning = provenance.imperativePatternsPresent ? [scanWarning(provenance)] : [];
  return asText([
    ...own.map((line) => frame.palette.frame(line)),
    ...warning,
    ...envelopeFor(provenance).slice(0, 1),
  ]);
}

export function closingText(frame: OutputFrame, provenance: Provenance, notes: string[] = []): string {
  const own = notes.map((note) => frame.palette.frame(frame.outgoing(noteLine(note))));
  return asText([...envelopeFor(provenance).slice(1), ...own]);
}
