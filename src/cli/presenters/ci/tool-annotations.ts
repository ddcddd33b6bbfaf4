import { cleanText } from '../../../text/clean.js';
import { latin1Bytes } from './whole-lines.js';
import { type Annotation, unescaped } from './workflow-commands.js';

/** GitHub shows this many of each level for a step. */
export const MAX_ANNOTATIONS = 10;

const COMMAND = /^[^\S\r\n]{0,200}::(error|warning|notice)(?: ([^\r\n]{0,2000}?))?::(.{0,8000})/gim;
const PROPERTY = /(?:^|,)(title|file|line|endLine|col|endColumn)=([^,]*)/g;

/** The annotations that a tool printed itself, such as `::error file=a.ts,line=3::no`. Inside the fence they would be lost. */
export class ToolAnnotations {
  readonly all: Annotation[] = [];
  private readonly seen = new Set<string>();

  /** Takes whole lines of Latin-1 text. */
  collect(lines: string): void {
    if (!lines.includes('::')) return;
    const decode = (latin1: string) => cleanText(unescaped(latin1Bytes(latin1).toString()));
    for (const [whole, name = '', list = '', message = ''] of lines.matchAll(COMMAND)) {
      const level = name.toLowerCase() as Annotation['level'];
      if (this.all.filter((one) => one.level === level).length === MAX_ANNOTATIONS || this.seen.has(whole))
        continue;
      this.seen.add(whole);
      const pairs = [...list.trim().matchAll(PROPERTY)].map(([, key, value = '']) => [key, decode(value)]);
      this.all.push({ level, properties: Object.fromEntries(pairs), message: decode(message) });
    }
  }
}
