import { addCost, type Cost, isWithin, lineCost, NO_COST } from '../reply/cost.js';
import { type FittedLine, fitLine } from '../reply/fitted-line.js';
import { gapMarker, type Part, type ShownLines } from '../reply/parts.js';
import type { ShownLine } from '../text/long-line.js';
import type { View } from '../text/view.js';

/** Far more than a marker, since shortening a line costs more than reading it. */
const MEASURED_BYTES = 1024;

type ChosenLine = FittedLine & ShownLine;

/** The lines chosen for an excerpt so far. It pays for the gap markers too, and never overspends. */
export class Selection {
  readonly view: View;
  readonly room: Cost;
  readonly markerCost: Cost;
  spent: Cost;
  private readonly chosen = new Map<number, ChosenLine>();
  private readonly notes = new Map<number, string>();
  private readonly lengths = new Map<number, number>();

  /** `highestLine` is the largest number that a marker may have to print. */
  constructor(view: View, room: Cost, highestLine = view.lineCount) {
    this.view = view;
    this.room = room;
    this.markerCost = lineCost(gapMarker({ first: highestLine, last: highestLine }));
    this.spent = view.lineCount > 0 ? this.markerCost : NO_COST;
  }

  get left(): Cost {
    return addCost(this.room, this.spent, -1);
  }

  has(line: number): boolean {
    return this.chosen.has(line);
  }

  /** Adds a line, shortened to `lineAllowance`, unless the total would pass `limit`. */
  add(line: number, lineAllowance: Cost, limit = this.room): boolean {
    if (this.has(line)) return true;
    const first = this.acrossShortGap(line, -1);
    const last = this.acrossShortGap(line, 1);
    const newGaps = Number(this.isOpen(first - 1)) + Number(this.isOpen(last + 1)) - 1;
    let spent = addCost(this.spent, this.markerCost, newGaps);
    const added = new Map<number, ChosenLine>();
    for (let number = first; number <= last; number++) {
      const fitted = this.fit(number, number === line ? lineAllowance : this.room);
      added.set(number, fitted);
      spent = addCost(spent, fitted.cost);
    }
    if (!isWithin(spent, limit) || !isWithin(spent, this.room)) return false;
    for (const [number, fitted] of added) this.chosen.set(number, fitted);
    this.spent = spent;
    return true;
  }

  /** Puts a note in the marker of the first gap after `line`, or else of the last gap, if there is room. */
  addNote(line: number, note: string, limit = this.room): void {
    const text = this.view.outgoing(note);
    const spent = addCost(this.spent, lineCost(`; ${text}`));
    if (!isWithin(spent, limit) || !isWithin(spent, this.room)) return;
    this.notes.set(line, text);
    this.spent = spent;
  }

  /** Shares what is left among the lines that were shortened. */
  widenLongLines(): void {
    const shortened = [...this.chosen].filter(([, { omitted }]) => omitted.length > 0);
    for (const [position, [line, before]] of shortened.entries()) {
      const after = this.fit(line, addCost(before.cost, this.left, 1 / (shortened.length - position)));
      const spent = addCost(addCost(this.spent, before.cost, -1), after.cost);
      if (after.text.length <= before.text.length || !isWithin(spent, this.room)) continue;
      this.chosen.set(line, after);
      this.spent = spent;
    }
  }

  parts(): Part[] {
    const parts: Part[] = [];
    let next = 1;
    for (const [line, { text, omitted }] of [...this.chosen].sort(([a], [b]) => a - b)) {
      const previous = parts.at(-1);
      if (line === next && previous?.kind === 'lines') {
        previous.lines.push(text);
        previous.last = line;
      } else {
        if (line > next) parts.push({ kind: 'gap', first: next, last: line - 1 });
        parts.push({ kind: 'lines', first: line, last: line, lines: [text] });
      }
      const part = parts.at(-1) as ShownLines;
      for (const span of omitted) part.cuts = [...(part.cuts ?? []), { line, ...span }];
      next = line + 1;
    }
    if (next <= this.view.lineCount) parts.push({ kind: 'gap', first: next, last: this.view.lineCount });
    const gaps = parts.filter((part) => part.kind === 'gap');
    for (const [line, note] of this.notes) {
      const gap = gaps.find(({ first }) => first > line) ?? gaps.at(-1);
      if (gap) gap.note = gap.note ? `${gap.note}; ${note}` : note;
    }
    return parts;
  }

  private fit(line: number, allowance: Cost): ChosenLine {
    let shown: ShownLine = { text: '', omitted: [] };
    const { cost } = fitLine((maxBytes) => {
      shown = this.view.shown(line, maxBytes);
      return shown.text;
    }, allowance);
    return { ...shown, cost };
  }

  private lengthOf(line: number): number {
    const length = this.lengths.get(line) ?? this.view.text(line, MEASURED_BYTES).length;
    this.lengths.set(line, length);
    return length;
  }

  private isOpen(line: number): boolean {
    return line >= 1 && line <= this.view.lineCount && !this.has(line);
  }

  /** The far end of the gap beside `line`, if its text is shorter than a marker; otherwise `line`. */
  private acrossShortGap(line: number, step: 1 | -1): number {
    let length = 0;
    let far = line;
    for (; this.isOpen(far + step); far += step) {
      length += this.lengthOf(far + step) + 1;
      if (length > this.markerCost.bytes) return line;
    }
    return far;
  }
}
