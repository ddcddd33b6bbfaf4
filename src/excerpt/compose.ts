import { envelopeFor } from '../trust/envelope.js';
import type { Provenance } from '../trust/provenance.js';
import { isBinary } from '../view/binary.js';
import { addCost, allowanceFor, lineCost } from '../view/cost.js';
import { carriageReturnNote } from '../view/redraws.js';
import type { View } from '../view/view.js';
import { type Choice, chooseLines } from './choose.js';
import { binaryStatusLine, noteLine, type Pointer, pathLine, readHint, statusLine } from './header.js';
import { countShownLines, gapMarker, type Part, partLines } from './parts.js';
import { Selection } from './selection.js';
import { restoreLineNumbers, type UnsavedMiddle } from './unsaved-middle.js';

export interface ExcerptRequest extends Choice {
  view: View;
  budgetTokens: number;
  provenance: Provenance;
  /** Absent when nothing was saved. */
  pointer?: Pointer;
  /** Sentences on what is unusual about this output. */
  notes: string[];
  unsavedMiddle?: UnsavedMiddle;
}

export interface Excerpt {
  /** The whole reply, within the budget. */
  text: string;
  bytes: number;
  lines: number;
  shownLines: number;
  omittedLines: number;
  binary: boolean;
  parts: Part[];
  notes: string[];
}

export function composeExcerpt(request: ExcerptRequest): Excerpt {
  const { view, outcome, pointer, unsavedMiddle } = request;
  const bytes = view.source.size + (unsavedMiddle?.bytes ?? 0);
  const lines = view.lineCount + (unsavedMiddle?.lines ?? 0);
  const binary = isBinary(view.source);
  const redrawNote = binary ? undefined : carriageReturnNote(view);
  const notes = redrawNote ? [...request.notes, redrawNote] : request.notes;
  const envelope = envelopeFor(request.provenance);

  const layOut = (status: string, hint: string | undefined, body: string[]): string =>
    [
      status,
      ...(pointer ? [pathLine(pointer)] : []),
      ...(pointer && hint ? [readHint(pointer, hint)] : []),
      ...notes.map(noteLine),
      '',
      ...envelope.before,
      ...body,
      ...envelope.after,
    ].join('\n');

  if (binary) {
    const text = `${layOut(binaryStatusLine(outcome, bytes), undefined, []).trimEnd()}\n`;
    const parts: Part[] = [{ kind: 'gap', first: 1, last: lines }];
    return { text, bytes, lines, shownLines: 0, omittedLines: lines, binary, parts, notes };
  }

  // The frame is measured with the widest numbers that it could hold, before the lines are known.
  const widestStatus = statusLine(outcome, { bytes, lines: lines * 2, shownLines: lines });
  const seamMarker = unsavedMiddle ? [gapMarker({ first: lines, last: lines })] : [];
  const roomWith = (hint: string | undefined) =>
    addCost(allowanceFor(request.budgetTokens), lineCost(layOut(widestStatus, hint, seamMarker)), -1);
  const widestHint = `--bytes ${bytes}-${bytes}`;
  const affordsHint = roomWith(widestHint).tokens > request.budgetTokens / 2;

  const selection = new Selection(
    view,
    roomWith(affordsHint ? widestHint : undefined),
    envelope.defuse,
    lines,
  );
  const readFrom = chooseLines(selection, request);
  const parts = unsavedMiddle ? restoreLineNumbers(selection.parts(), unsavedMiddle) : selection.parts();
  const shownLines = countShownLines(parts);
  const status = statusLine(outcome, { bytes, lines, shownLines });
  const text = `${layOut(status, affordsHint ? whereToRead(parts, readFrom) : undefined, parts.flatMap(partLines))}\n`;
  return { text, bytes, lines, shownLines, omittedLines: lines - shownLines, binary, parts, notes };
}

function whereToRead(parts: Part[], readFrom: number | undefined): string {
  const line = readFrom ?? parts.find((part) => part.kind === 'gap')?.first;
  if (line) return `--offset ${line}`;
  const omittedBytes = /\[… bytes (\d+-\d+) omitted …\]/.exec(parts.flatMap(partLines).join('\n'));
  return omittedBytes ? `--bytes ${omittedBytes[1]}` : '--offset 1';
}
