import { addCost, type Cost, isWithin, lineCost, NO_COST } from '../reply/cost.js';
import { type FittedLine, fitLine } from '../reply/fitted-line.js';
import { type Gap, gapMarker, type Part, remarkLine } from '../reply/parts.js';
import type { ShownLine, Span } from '../text/long-line.js';
import type { View } from '../text/view.js';
import { showWindows } from './line-windows.js';

/** Far more than a marker, since shortening a line costs more than reading it. */
const MEASURED_BYTES = 1024;
/** A marker would save little over one line of this length, and would send the reader to look. */
const SHORT_LINE_LENGTH = 80;

type ChosenLine = FittedLine & ShownLine & { windows?: Span[] };

/** The lines chosen for an excerpt so far. It pays for the gap markers too, and never overspends. */
export class Selection {
  readonly view: View;
  readonly room: Cost;
  readonly markerCost: Cost;
  spent: Cost;
  /** In the order in which they were added. */
  private readonly chosen = new Map<number, ChosenLine>();
  private readonly notes: { line: number; text: string }[] = [];
  private readonly remarks: { line: number; text: string }[] = [];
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
    return this.has(line) || this.place(line, this.fit(line, lineAllowance), limit);
  }

  /** Adds all of the lines or none. */
  addAll(lines: readonly number[], lineAllowance: Cost, limit = this.room): boolean {
    const before = { count: this.chosen.size, spent: this.spent };
    if (lines.every((line) => this.add(line, lineAllowance, limit))) return true;
    for (const line of [...this.chosen.keys()].slice(before.count)) this.chosen.delete(line);
    this.spent = before.spent;
    return false;
  }

  /** Shows some bytes of a huge line, beside any other windows into it, in place of its two ends. */
  addWindow(line: number, bytes: Span, limit = this.room): boolean {
    const before = this.chosen.get(line);
    const windows = [...(before?.windows ?? []), bytes];
    const shown = showWindows(this.view, line, windows);
    const after = { ...shown, windows, cost: lineCost(shown.text) };
    return before ? this.replace(line, after, limit) : this.place(line, after, limit);
  }

  /** Adds a line of spill's own, in brackets: above `line` if that is shown, else below the marker that covers it. */
  addRemark(line: number, remark: string, limit = this.room): boolean {
    const text = this.view.outgoing(remark);
    return this.pay(lineCost(remarkLine(text)), limit) && this.remarks.push({ line, text }) > 0;
  }

  /** Puts a note in the marker of the first gap after `line`, or else of the last gap, if there is room. */
  addNote(line: number, note: string, limit = this.room): boolean {
    const text = this.view.outgoing(note);
    return this.pay(lineCost(`; ${text}`), limit) && this.notes.push({ line, text }) > 0;
  }

  /** Offers each gap that has no note to `describe`, the largest first. Call it once the lines are chosen. */
  describeGaps(describe: (gap: Gap) => string | undefined, limit = this.room): void {
    const gaps = this.parts().filter((part): part is Gap => part.kind === 'gap' && !part.note);
    for (const gap of gaps.sort((a, b) => b.last - b.first - (a.last - a.first))) {
      const note = describe(gap);
      if (note) this.addNote(gap.first - 1, note, limit);
    }
  }

  /** Shares what is left, up to `limit`, among the lines that were shortened to their ends. */
  widenLongLines(limit = this.room): void {
    const shortened = [...this.chosen].filter(([, { omitted, windows }]) => omitted.length > 0 && !windows);
    for (const [position, [line, before]] of shortened.entries()) {
      const spare = addCost(limit, this.spent, -1);
      const after = this.fit(line, addCost(before.cost, spare, 1 / (shortened.length - position)));
      if (after.text.length > before.text.length) this.replace(line, after, limit);
    }
  }

  parts(): Part[] {
    const parts: Part[] = [];
    let next = 1;
    for (const [line, { text, omitted }] of [...this.chosen].sort(([a], [b]) => a - b)) {
      if (line > next) parts.push({ kind: 'gap', first: next, last: line - 1 });
      let part = parts.at(-1);
      if (part?.kind !== 'lines') {
        part = { kind: 'lines', first: line, last: line, lines: [] };
        parts.push(part);
      }
      part.lines.push(text);
      part.last = line;
      for (const span of omitted) part.cuts = [...(part.cuts ?? []), { line, ...span }];
      next = line + 1;
    }
    if (next <= this.view.lineCount) parts.push({ kind: 'gap', first: next, last: this.view.lineCount });
    const gaps = parts.filter((part) => part.kind === 'gap');
    for (const { line, text } of this.notes) {
      const gap = gaps.find(({ first }) => first > line) ?? gaps.at(-1);
      if (gap) gap.note = gap.note ? `${gap.note}; ${text}` : text;
    }
    for (const remark of this.remarks) {
      const part = parts.find(({ last }) => last >= remark.line) ?? parts.at(-1);
      if (part) part.remarks = [...(part.remarks ?? []), remark];
    }
    return parts;
  }

  private pay(cost: Cost, limit: Cost): boolean {
    const spent = addCost(this.spent, cost);
    if (!isWithin(spent, limit) || !isWithin(spent, this.room)) return false;
    this.spent = spent;
    return true;
  }

  /** A new line takes any short gap beside it along. */
  private place(line: number, shown: ChosenLine, limit: Cost): boolean {
    const first = this.acrossShortGap(line, -1);
    const last = this.acrossShortGap(line, 1);
    const newGaps = Number(this.isOpen(first - 1)) + Number(this.isOpen(last + 1)) - 1;
    const added = Array.from({ length: last - first + 1 }, (_, at) =>
      first + at === line ? shown : this.fit(first + at, this.room),
    );
    const cost = added.reduce(
      (sum, one) => addCost(sum, one.cost),
      addCost(NO_COST, this.markerCost, newGaps),
    );
    if (!this.pay(cost, limit)) return false;
    for (const [at, one] of added.entries()) this.chosen.set(first + at, one);
    return true;
  }

  private replace(line: number, after: ChosenLine, limit: Cost): boolean {
    if (!this.pay(addCost(after.cost, (this.chosen.get(line) as ChosenLine).cost, -1), limit)) return false;
    this.chosen.set(line, after);
    return true;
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

  /** The far end of the gap beside `line`, if that is one short line or shorter than a marker; otherwise `line`. */
  private acrossShortGap(line: number, step: 1 | -1): number {
    const allowedLength = this.isOpen(line + 2 * step) ? this.markerCost.bytes : SHORT_LINE_LENGTH + 1;
    let length = 0;
    let far = line;
    for (; this.isOpen(far + step); far += step) {
      length += this.lengthOf(far + step) + 1;
      if (length > allowedLength) return line;
    }
    return far;
  }
}
