import { addCost, lineCost } from '../reply/cost.js';
import { countShownLines, gapMarker, type Part, partLines } from '../reply/parts.js';
import type { Pointer } from '../store/pointer.js';
import { isBinary } from '../text/binary.js';
import { carriageReturnNote } from '../text/redraws.js';
import type { UnsavedMiddle, View } from '../text/view.js';
import { envelopeFor } from '../trust/envelope.js';
import type { Provenance } from '../trust/provenance.js';
import { type Choice, chooseLines } from './choose.js';
import { chooseFrame } from './frame.js';
import { binaryStatusLine, statusLine } from './header.js';
import { findOutline } from './outline/outline.js';
import type { Outline } from './outline/outliner.js';
import { Selection } from './selection.js';
import { restoreLineNumbers } from './unsaved-middle.js';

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
  /** Present for a diff, a listing or one JSON value. */
  outline?: Outline;
}

export function composeExcerpt(request: ExcerptRequest): Excerpt {
  const { view, outcome, unsavedMiddle } = request;
  const bytes = view.source.size + (unsavedMiddle?.bytes ?? 0);
  const lines = view.lineCount + (unsavedMiddle?.lines ?? 0);
  const binary = isBinary(view.source);
  const redrawNote = binary ? undefined : carriageReturnNote(view);
  const notes = redrawNote ? [...request.notes, redrawNote] : request.notes;
  const envelope = envelopeFor(request.provenance);
  const widest = {
    status: statusLine(outcome, { bytes, lines: lines * 2, shownLines: lines }),
    where: `--bytes ${bytes}-${bytes}`,
    body: unsavedMiddle ? [gapMarker({ first: lines, last: lines })] : [],
  };
  const frame = chooseFrame({ ...request, notes, envelope, widest });

  if (binary) {
    const text = `${frame.layOut({ status: binaryStatusLine(outcome, bytes), body: [] }).trimEnd()}\n`;
    const parts: Part[] = [{ kind: 'gap', first: 1, last: lines }];
    return { text, bytes, lines, shownLines: 0, omittedLines: lines, binary, parts, notes };
  }

  const mayOutline = request.headPercent === undefined && !unsavedMiddle;
  const outlined = mayOutline ? findOutline(view, outcome, frame.room, envelope.defuse) : undefined;
  const room = outlined ? addCost(frame.room, lineCost(outlined.text), -1) : frame.room;
  const selection = new Selection(view, room, envelope.defuse, lines);
  const readFrom = chooseLines(selection, request);
  const parts = unsavedMiddle ? restoreLineNumbers(selection.parts(), unsavedMiddle) : selection.parts();
  const shownLines = countShownLines(parts);
  const where = whereToRead(parts, readFrom);
  const text = frame.layOut({
    status: statusLine(outcome, { bytes, lines, shownLines, isWhole: where === undefined }),
    where: where ?? '--offset 1',
    body: [...(outlined ? [outlined.text] : []), ...parts.flatMap(partLines)],
  });
  const counts = { bytes, lines, shownLines, omittedLines: lines - shownLines };
  return {
    text: `${text}\n`,
    ...counts,
    binary,
    parts,
    notes,
    ...(outlined && { outline: outlined.outline }),
  };
}

/** Undefined if nothing is omitted. */
function whereToRead(parts: Part[], readFrom: number | undefined): string | undefined {
  const line = readFrom ?? parts.find((part) => part.kind === 'gap')?.first;
  if (line) return `--offset ${line}`;
  const omittedBytes = /\[… bytes (\d+-\d+) omitted …\]/.exec(parts.flatMap(partLines).join('\n'));
  return omittedBytes ? `--bytes ${omittedBytes[1]}` : undefined;
}
