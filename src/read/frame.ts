import { describeStatus } from '../outcome.js';
import { allowanceFor, isWithin } from '../reply/cost.js';
import { type Palette, PLAIN } from '../reply/palette.js';
import { Room } from '../reply/room.js';
import type { Options, Settings } from '../settings/settings.js';
import { idOf } from '../store/layout.js';
import type { StoredOutput } from '../store/stored-output.js';
import { formatAge, noteLine, oneLine, shellQuote } from '../text/format.js';
import { carriageReturnNote } from '../text/redraws.js';
import { type Envelope, envelopeFor } from '../trust/envelope.js';

export const NEXT_PAGE = 'Next page: ';
const ROOMY_BUDGET_TOKENS = 400;
const COMMAND_LENGTH = 60;
/** The output's own text keeps at least this much of a small budget. */
const BODY_SHARE = 0.4;

type Detail = 'full' | 'short' | 'bare';

export interface FrameOptions extends Options {
  /** Colours for `text`. Default: none. */
  palette?: Palette;
}

/** What stands round a page or a list of matches: the output's name, its notes, its envelope and the way on. */
export class Frame {
  readonly envelope: Envelope;
  readonly palette: Palette;
  readonly notes: string[];
  private readonly output: StoredOutput;
  readonly budgetTokens: number;
  private readonly budgetWords: string[];
  private detail: Detail = 'full';

  constructor(output: StoredOutput, settings: Settings, options: FrameOptions) {
    this.output = output;
    this.envelope = envelopeFor(output.record);
    this.palette = options.palette ?? PLAIN;
    this.notes = [...(output.record.notes ?? []), carriageReturnNote(output.view) ?? []].flat();
    this.budgetTokens = settings.budgetTokens;
    this.budgetWords = budgetWords(options, settings);
  }

  /** Whether the budget can afford advice. */
  get isRoomy(): boolean {
    return this.budgetTokens >= ROOMY_BUDGET_TOKENS;
  }

  /** A shell line for this output and budget. `before` and `after` are the words round its ref. */
  command(before: string[], after: string[]): string {
    const { program, ref } = this.output.saved;
    return [program, ...before.map(shellQuote), ref, ...[...after, ...this.budgetWords].map(shellQuote)].join(
      ' ',
    );
  }

  /** The room for the body. Under a small budget the heading shrinks, and then goes. */
  reserve(widestSummary: string, widestFooter: string[]): Room {
    for (const detail of ['full', 'short'] as const) {
      const room = this.roomAt(detail, widestSummary, widestFooter);
      if (isWithin(allowanceFor(this.budgetTokens * BODY_SHARE), room.left)) return room;
    }
    return this.roomAt('bare', widestSummary, widestFooter);
  }

  text(summary: string, body: string[], footer: string[]): string {
    return `${this.lines(summary, body, footer, this.palette).join('\n')}\n`;
  }

  /** The line that says which run this is. */
  heading(summary: string): string {
    const name = this.detail === 'full' ? describeRun(this.output) : idOf(this.output.location.file);
    return noteLine(`${name}: ${summary}`);
  }

  private roomAt(detail: Detail, summary: string, footer: string[]): Room {
    this.detail = detail;
    return new Room(this.budgetTokens, this.lines(summary, [], footer, PLAIN));
  }

  private lines(summary: string, body: string[], footer: string[], { frame }: Palette): string[] {
    const { before, after } = this.envelope;
    const top = [
      ...(this.detail === 'bare' && body.length + footer.length > 0 ? [] : [this.heading(summary)]),
      ...(this.detail === 'full' ? this.notes.map(noteLine) : []),
    ];
    return [
      ...top.map((line) => frame(line)),
      ...before,
      ...body,
      ...after,
      ...footer.map((line) => frame(line)),
    ];
  }
}

/** For example `k3f9a2 (npm test; exit 1; 2m ago)`. */
export function describeRun({ record, location, modifiedAtMs }: StoredOutput): string {
  const command = record.command ? [envelopeFor(record).defuse(oneLine(record.command, COMMAND_LENGTH))] : [];
  return `${idOf(location.file)} (${[...command, describeStatus(record), `${formatAge(modifiedAtMs)} ago`].join('; ')})`;
}

/** The option that carries a budget that was given into the next command. A variable carries itself. */
export function budgetWords({ budget, context }: Options, { budgetTokens }: Settings): string[] {
  return budget === undefined && context === undefined ? [] : ['--budget', String(budgetTokens)];
}
