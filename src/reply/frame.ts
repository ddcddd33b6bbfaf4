// What every reply shares: its budget, spill's own lines round the output's, and the filter on outgoing text.
import type { Span } from '../text/long-line.js';
import type { TextFilter } from '../text/view.js';
import type { Provenance } from '../trust/provenance.js';
import { addCost, BYTES_PER_TOKEN, type Cost, isWithin, NO_COST } from './cost.js';
import { envelopeFor, SHORT_SCAN_WARNING, scanWarning } from './envelope.js';
import { outgoingFilter } from './outgoing.js';
import { type Palette, PLAIN } from './palette.js';
import { Room } from './room.js';

/** One printed line of a reply. */
export interface ReplyLine {
  /** `own` is spill's, above or below the body. A `marker` is spill's too, but stands in the body and may quote it. */
  role: 'own' | 'envelope' | 'marker' | 'output';
  text: string;
  /** Its number in the output, in an excerpt. */
  line?: number;
  /** The parts of a long line that markers in `text` stand for. */
  omittedBytes?: Span[];
}

/** spill's own lines round a reply's body. */
export interface Surround {
  above: string[];
  below?: string[];
}

/** Under a small budget spill says less, so that the body keeps this share of it. At `bare` it says only what it must. */
const BODY_SHARES = { full: 0.4, short: 0.3, shorter: 0.2, bare: 0 };
export type Detail = keyof typeof BODY_SHARES;

const ROOMY_BUDGET_TOKENS = 400;

/** Lays out one reply: `reserve` says how much the body may take, and `layOut` puts the two together. */
export class Frame {
  readonly budgetTokens: number;
  readonly allowance: Cost;
  readonly outgoing: TextFilter;
  detail: Detail = 'full';
  private readonly provenance: Provenance;

  /** `budgetBytes` is for a host whose limit is in bytes. */
  constructor(budgetTokens: number, provenance: Provenance, budgetBytes = budgetTokens * BYTES_PER_TOKEN) {
    this.allowance = { tokens: budgetTokens, bytes: budgetBytes };
    this.budgetTokens = budgetTokens;
    this.provenance = provenance;
    this.outgoing = outgoingFilter(provenance);
  }

  /** Whether the budget can afford advice. */
  get isRoomy(): boolean {
    return this.budgetTokens >= ROOMY_BUDGET_TOKENS;
  }

  /** Settles `detail`. `widest` gives spill's lines at the present detail and their longest, before the body is known. */
  reserve(widest: () => Surround): Room {
    let room: Room | undefined;
    for (const [detail, share] of Object.entries(BODY_SHARES)) {
      this.detail = detail as Detail;
      room = new Room(this.allowance, render(this.layOut(widest(), [])));
      if (isWithin(addCost(NO_COST, this.allowance, share), room.left)) break;
    }
    return room as Room;
  }

  /** The body has passed `outgoing` already, since it had to be measured. */
  layOut({ above, below = [] }: Surround, body: (ReplyLine | string)[]): ReplyLine[] {
    const own = (text: string): ReplyLine => ({ role: 'own', text: this.outgoing(text) });
    const envelope = (text?: string): ReplyLine[] => (text ? [{ role: 'envelope', text }] : []);
    const [opening, closing] = envelopeFor(this.provenance);
    const warning = () => (this.detail === 'bare' ? SHORT_SCAN_WARNING : scanWarning(this.provenance));
    return [
      ...above.map(own),
      ...envelope(this.provenance.imperativePatternsPresent ? warning() : undefined),
      ...envelope(opening),
      ...body.map((line): ReplyLine => (typeof line === 'string' ? { role: 'output', text: line } : line)),
      ...envelope(closing),
      ...below.map(own),
    ];
  }
}

/** The last step of a reply. */
export function render(lines: ReplyLine[], palette: Palette = PLAIN): string {
  return lines
    .map(({ role, text }) => `${role === 'own' || role === 'marker' ? palette.frame(text) : text}\n`)
    .join('');
}

/** The largest count of items, up to `most`, that fits, given that more never take less room. 0 if none does. */
export function mostThatFit(most: number, fits: (count: number) => boolean): number {
  if (fits(most)) return most;
  let low = 0;
  for (let high = most - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
