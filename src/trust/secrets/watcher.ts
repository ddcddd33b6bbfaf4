import { CR } from '../../text/clean.js';
import { type ByteSource, LF, lineBlocks } from '../../text/source.js';
import { ADD_MASK_NAME, printedForms } from './forms.js';
import { GRAM_BYTES, GramSieve } from './gram-sieve.js';
import { KnownValues } from './known-values.js';
import type { Secret, SecretSpan } from './mask.js';
import { findMaskCommands } from './mask-commands.js';

/** A record has room for this many values. */
export const MAX_SECRETS = 10_000;
/** How much of an unfinished line is kept, to be searched again with the next chunk. */
const OPEN_LINE_BYTES = 16 * 1024;
const COMMAND_STARTS = ['::add-mask', '#[add-mask'];
const NO_BYTES = Buffer.alloc(0);

let commandSieve: GramSieve | undefined;

/**
 * Watches an output go by, for the secrets that only this process knows and for `add-mask` commands. It notes one
 * place for each value. That is enough for any later reader to learn the value and mask it everywhere.
 */
export class SecretWatcher {
  places: SecretSpan[] = [];
  /** Every value, seen or not. */
  readonly known: KnownValues;
  private unseen: KnownValues;
  private offset = 0;
  private openLine: Buffer = NO_BYTES;

  constructor(secrets: Secret[]) {
    this.known = new KnownValues(secrets.flatMap(printedForms));
    this.unseen = new KnownValues(this.known.secrets);
  }

  /** True if the chunk gave a new place. */
  push(chunk: Buffer): boolean {
    const placeCount = this.places.length;
    const firstLineEnd = this.openLine.length === 0 ? 0 : chunk.indexOf(LF) + 1 || chunk.length;
    const seam = Buffer.concat([this.openLine, chunk.subarray(0, Math.min(firstLineEnd, OPEN_LINE_BYTES))]);
    this.findValues(seam, this.offset - this.openLine.length);
    this.findValues(chunk, this.offset);
    this.findCommands(wholeLines(seam), this.offset - this.openLine.length);
    this.findCommands(wholeLines(chunk.subarray(firstLineEnd)), this.offset + firstLineEnd);
    const recent = firstLineEnd === chunk.length && chunk.length <= OPEN_LINE_BYTES ? seam : chunk;
    this.openLine = Buffer.from(recent.subarray(wholeLines(recent).length).subarray(-OPEN_LINE_BYTES));
    this.offset += chunk.length;
    return this.places.length > placeCount;
  }

  /** The last line may have no line end. */
  finish(): void {
    this.findCommands(this.openLine, this.offset - this.openLine.length);
  }

  /** Watches a source from `start` to its end, in place of whatever was pushed from there on. */
  watchFrom(source: ByteSource, start: number): this {
    this.places = this.places.filter(({ end }) => end <= start);
    this.unseen = new KnownValues(this.known.secrets);
    this.offset = start;
    this.openLine = NO_BYTES;
    for (const { bytes } of lineBlocks(source, start)) this.push(bytes);
    this.finish();
    return this;
  }

  private findValues(bytes: Buffer, offset: number): void {
    const firsts = new Map(this.unseen.find(bytes).map((span) => [span.value, span]));
    if (firsts.size === 0) return;
    for (const { name, start, end } of firsts.values())
      this.places.push({ name, start: offset + start, end: offset + end });
    this.unseen = new KnownValues(this.unseen.secrets.filter(({ value }) => !firsts.has(value)));
  }

  private findCommands(lines: Buffer, offset: number): void {
    if (!mayHoldCommand(lines)) return;
    for (const { start, end } of findMaskCommands(lines.toString('latin1'))) {
      if (this.places.length >= MAX_SECRETS) return;
      const forms = printedForms({ name: ADD_MASK_NAME, value: lines.toString('utf8', start, end) });
      if (forms.filter((form) => this.known.add(form)).length > 0)
        this.places.push({ name: ADD_MASK_NAME, start: offset + start, end: offset + end });
    }
  }
}

/** A redraw ends a line too, or a progress bar would be searched again with each frame. */
function wholeLines(bytes: Buffer): Buffer {
  const lineStart = bytes.lastIndexOf(LF) + 1;
  return bytes.subarray(0, lineStart + bytes.subarray(lineStart).lastIndexOf(CR) + 1);
}

function mayHoldCommand(bytes: Buffer): boolean {
  if (!commandSieve) {
    commandSieve = new GramSieve();
    for (const start of COMMAND_STARTS.map((text) => Buffer.from(text)))
      for (let at = 0; at + GRAM_BYTES <= start.length; at++) commandSieve.add(start.readInt32LE(at));
  }
  const length = (COMMAND_STARTS[0] as string).length;
  return commandSieve
    .find(bytes, length - GRAM_BYTES + 1)
    .some((at) => /add-mask/i.test(bytes.toString('latin1', Math.max(0, at - length), at + length)));
}
