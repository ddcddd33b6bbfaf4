import { bestEffort } from '../../errors.js';
import { Cleaner } from '../../text/clean.js';
import { endOfString, isEscaped } from '../../text/json-string.js';
import { type ByteSource, lineBlocks } from '../../text/source.js';

/** A literal is JSON text with one character to a byte, and a long string is cut short. */
export interface JsonVisitor {
  open(type: 'object' | 'array'): void;
  close(): void;
  key(literal: string): void;
  value(type: 'string' | 'number' | 'boolean' | 'null', literal: string): void;
}

const KEPT_STRING_BYTES = 400;
const MAX_NESTING = 2000;
const BLOCK_SIZES = { usualBytes: 32 * 1024, maxBytes: 32 * 1024 };
const BARE_WORD = /[\w.+-]{1,400}/y;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Reads one JSON value block by block, since parsers need many times its size. False if the output is anything else. */
export function visitJson(source: ByteSource, visitor: JsonVisitor): boolean {
  const grammar = new Grammar(visitor);
  const cleaner = new Cleaner();
  let unfinished = '';
  for (const { bytes } of lineBlocks(source, 0, source.size, BLOCK_SIZES)) {
    const text = unfinished + cleaner.clean(bytes).toString('latin1');
    unfinished = '';
    for (let at = 0; at < text.length; ) {
      if (text.charCodeAt(at) <= 0x20) {
        at++;
        continue;
      }
      const end = tokenEnd(text, at);
      if (end < 0) {
        unfinished = shortened(text.slice(at));
        break;
      }
      if (!grammar.accept(text.slice(at, Math.min(end, at + KEPT_STRING_BYTES)))) return false;
      at = end;
    }
  }
  return unfinished === '' && grammar.isComplete;
}

/** Negative if the token may go on in the next block. */
function tokenEnd(text: string, start: number): number {
  const first = text[start] as string;
  if (first === '"') return endOfString(text, start + 1);
  BARE_WORD.lastIndex = start;
  if (first === ',' || first === ':' || !BARE_WORD.test(text)) return start + 1;
  return BARE_WORD.lastIndex < text.length ? BARE_WORD.lastIndex : -1;
}

/** An open string without its middle. It still ends inside an escape if it did. */
function shortened(token: string): string {
  if (token.length <= KEPT_STRING_BYTES) return token;
  return `${token.slice(0, KEPT_STRING_BYTES)} ${isEscaped(token, token.length) ? '\\' : ''}`;
}

export function decodeLiteral(literal: string): string | number | boolean {
  const text = Buffer.from(literal, 'latin1').toString();
  const closed = () => `${/^(?:[^\\]|\\[^u]|\\u\w{4})*/.exec(text)?.[0]}"`;
  return bestEffort(() => JSON.parse(text)) ?? bestEffort(() => JSON.parse(closed())) ?? text.slice(1);
}

class Grammar {
  private expected: 'value' | 'key' | 'colon' | 'comma' = 'value';
  private mayClose = false;
  private readonly closers: string[] = [];
  private readonly visitor: JsonVisitor;

  constructor(visitor: JsonVisitor) {
    this.visitor = visitor;
  }

  get isComplete(): boolean {
    return this.expected === 'comma' && this.closers.length === 0;
  }

  accept(token: string): boolean {
    const { expected, mayClose, closers, visitor } = this;
    const closer = closers[closers.length - 1];
    this.mayClose = false;
    if (mayClose && token === closer) {
      closers.pop();
      visitor.close();
      return this.endValue();
    }
    if (expected === 'value') return this.acceptValue(token);
    if (expected === 'key') {
      visitor.key(token);
      this.expected = 'colon';
      return token[0] === '"';
    }
    this.expected = expected === 'comma' && closer === '}' ? 'key' : 'value';
    return expected === 'colon' ? token === ':' : token === ',' && closer !== undefined;
  }

  private acceptValue(token: string): boolean {
    if (token === '{' || token === '[') {
      this.visitor.open(token === '{' ? 'object' : 'array');
      this.expected = token === '{' ? 'key' : 'value';
      this.mayClose = true;
      return this.closers.push(token === '{' ? '}' : ']') <= MAX_NESTING;
    }
    if (token[0] === '"') this.visitor.value('string', token);
    else if (token === 'null') this.visitor.value('null', token);
    else if (token === 'true' || token === 'false') this.visitor.value('boolean', token);
    else if (NUMBER.test(token)) this.visitor.value('number', token);
    else return false;
    return this.endValue();
  }

  private endValue(): true {
    this.expected = 'comma';
    this.mayClose = true;
    return true;
  }
}
