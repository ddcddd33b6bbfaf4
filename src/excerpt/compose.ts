// The excerpt: which lines of an output are worth its reader's tokens, and the header above them.
import { addCost, lineCost } from '../reply/cost.js';
import { Frame, type ReplyLine, render } from '../reply/frame.js';
import { countShownLines, gapMarker, type Part, partLines } from '../reply/parts.js';
import { isBinary } from '../text/binary.js';
import { carriageReturnNote } from '../text/redraws.js';
import type { UnsavedMiddle, View } from '../text/view.js';
import type { Provenance } from '../trust/provenance.js';
import { type Choice, chooseLines } from './choose.js';
import { binaryStatusLine, type HeaderFacts, header, statusLine } from './header.js';
import { findOutline } from './outline/outline.js';
import type { Outline } from './outline/outliner.js';
import { Selection } from './selection.js';
import { restoreLineNumbers } from './unsaved-middle.js';

export interface ExcerptRequest extends Choice, Pick<HeaderFacts, 'pointer' | 'notes'> {
  view: View;
  budgetTokens: number;
  provenance: Provenance;
  unsavedMiddle?: UnsavedMiddle;
}

export interface Excerpt {
  /** The whole reply, within the budget. */
  text: string;
  /** The same, line by line, for a presenter. */
  layout: ReplyLine[];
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
  const { outcome, unsavedMiddle, pointer } = request;
  const frame = new Frame(request.budgetTokens, request.provenance);
  const view = request.view.through(frame.outgoing);
  const bytes = view.source.size + (unsavedMiddle?.bytes ?? 0);
  const lines = view.lineCount + (unsavedMiddle?.lines ?? 0);
  const binary = isBinary(view.source);
  const notes = [...request.notes, (!binary && carriageReturnNote(view)) || []].flat();
  const above = (status: string, readOn?: HeaderFacts['readOn']) =>
    header({ status, pointer, notes, readOn }, frame.detail);
  const room = frame.reserve(() => ({
    above: above(statusLine(outcome, { bytes, lines: lines * 2, shownLines: lines }), {
      bytes: `${bytes}-${bytes}`,
    }),
    below: unsavedMiddle ? [gapMarker({ first: lines, last: lines })] : [],
  }));
  const excerptOf = (parts: Part[], layout: ReplyLine[]): Excerpt => {
    const shownLines = countShownLines(parts);
    return {
      text: render(layout),
      layout,
      bytes,
      lines,
      shownLines,
      omittedLines: lines - shownLines,
      binary,
      parts,
      notes,
    };
  };
  if (binary) {
    const layout = frame.layOut({ above: above(binaryStatusLine(outcome, bytes)).slice(0, -1) }, []);
    return excerptOf([{ kind: 'gap', first: 1, last: lines }], layout);
  }

  const outlined =
    request.headPercent === undefined && !unsavedMiddle ? findOutline(view, outcome, room.left) : undefined;
  const selection = new Selection(
    view,
    outlined ? addCost(room.left, lineCost(outlined.text), -1) : room.left,
    lines,
  );
  const readFrom = chooseLines(selection, request);
  const parts = unsavedMiddle ? restoreLineNumbers(selection.parts(), unsavedMiddle) : selection.parts();
  const readOn = whereToRead(parts, readFrom);
  const status = statusLine(outcome, { bytes, lines, shownLines: countShownLines(parts), isWhole: !readOn });
  const outlineLines = outlined?.text.split('\n').map((text): ReplyLine => ({ role: 'marker', text })) ?? [];
  const layout = frame.layOut({ above: above(status, readOn ?? { offset: 1 }) }, [
    ...outlineLines,
    ...parts.flatMap(partLines),
  ]);
  return { ...excerptOf(parts, layout), ...(outlined && { outline: outlined.outline }) };
}

/** Undefined if nothing is omitted. */
function whereToRead(parts: Part[], readFrom: number | undefined): HeaderFacts['readOn'] {
  const offset = readFrom ?? parts.find((part) => part.kind === 'gap')?.first;
  if (offset) return { offset };
  const [cut] = parts.flatMap((part) => (part.kind === 'lines' && part.cuts) || []);
  return cut && { bytes: `${cut.start}-${cut.end - 1}` };
}
