// Reading saved outputs: a page of lines or of failures, a running output as it grows, and the list of outputs.
// This file frames each such page, for `grep` too.
import { describeStatus } from '../outcome.js';
import { Frame, render, type Surround } from '../reply/frame.js';
import { carriedBudget, type Hint, type HintOptions, hintText } from '../reply/hints.js';
import { type Palette, PLAIN } from '../reply/palette.js';
import type { Room } from '../reply/room.js';
import type { Options, Settings } from '../settings/settings.js';
import { idOf } from '../store/layout.js';
import type { StoredOutput } from '../store/stored-output.js';
import { formatAge, noteLine, oneLine } from '../text/format.js';
import { carriageReturnNote } from '../text/redraws.js';
import type { TextFilter, View } from '../text/view.js';
import { maskerOf } from '../trust/secrets/secrets.js';
import { numbered } from './page.js';

const COMMAND_LENGTH = 60;

export interface FrameOptions extends Options {
  /** Colours for `text`. Default: none. */
  palette?: Palette;
}

/** What stands round a page or a list of matches: the output's name, its notes and the way on. */
export class OutputFrame extends Frame {
  /** The output as it may be shown. */
  readonly view: View;
  readonly palette: Palette;
  readonly notes: string[];
  private readonly output: StoredOutput;
  private readonly budgetOption: HintOptions;
  private readonly env: NodeJS.ProcessEnv;
  private masker: TextFilter | undefined;

  constructor(output: StoredOutput, settings: Settings, options: FrameOptions) {
    super(settings.budgetTokens, output.record);
    this.output = output;
    this.env = settings.env;
    this.view = output.view.through(this.outgoing);
    this.palette = options.palette ?? PLAIN;
    this.notes = [...(output.record.notes ?? []), carriageReturnNote(output.view) ?? []].flat();
    this.budgetOption = carriedBudget(options, settings);
  }

  /** A hint for this output and budget. */
  command(hint: Hint): string {
    const text = hintText({ ...hint, options: { ...hint.options, ...this.budgetOption } }, this.output.saved);
    return hint.patterns || hint.options?.for ? this.maskPattern(text) : text;
  }

  /** A shell may have expanded `$TOKEN` in a pattern that the reply repeats. */
  private maskPattern(text: string): string {
    this.masker ??= maskerOf(this.env);
    return this.masker(text);
  }

  /** Consecutive lines, each after its number. */
  numbered(firstLine: number, lines: string[]): string[] {
    return lines.map((text, at) => numbered(this.palette.lineNumber(String(firstLine + at)), text));
  }

  roomBetween(widestSummary: string, widestFooter: string[]): Room {
    return this.reserve(() => this.surround(widestSummary, widestFooter, false));
  }

  text(summary: string, body: string[], footer: string[]): string {
    return render(this.layOut(this.surround(summary, footer, body.length > 0), body), this.palette);
  }

  /** The line that says which run this is. */
  heading(summary: string): string {
    const name = this.detail === 'full' ? describeRun(this.output) : idOf(this.output.location.file);
    return this.outgoing(noteLine(`${name}: ${summary}`));
  }

  private surround(summary: string, below: string[], hasBody: boolean): Surround {
    if (this.detail === 'full') return { above: [this.heading(summary), ...this.notes.map(noteLine)], below };
    const hasHeading = this.detail === 'short' || !(hasBody || below.length > 0);
    return { above: hasHeading ? [this.heading(summary)] : [], below };
  }
}

/** For example `k3f9a2 (npm test; exit 1; 2m ago)`. */
export function describeRun({ record, location, modifiedAtMs }: StoredOutput): string {
  const command = record.command ? [oneLine(record.command, COMMAND_LENGTH)] : [];
  return `${idOf(location.file)} (${[...command, describeStatus(record), `${formatAge(modifiedAtMs)} ago`].join('; ')})`;
}
