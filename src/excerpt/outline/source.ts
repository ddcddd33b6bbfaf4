import { detached } from '../../text/detached.js';
import { everyLine } from '../../text/each-line.js';
import { looksLikeSource } from '../routine/content.js';
import type { Outliner } from './outliner.js';
import { MAX_SECTIONS, outlineSections, type Section } from './sections.js';

const MODIFIERS =
  /^(?:(?:export|default|declare|pub(?:\([\w ]+\))?|public|private|protected|internal|static|abstract|final|sealed|open|override|virtual|async|unsafe|inline|extern|partial|data|suspend|const(?= fn)) )*/;

/** Each is tried on a line without its indent and modifiers, and what it matches is the row. */
const DEFINITIONS = [
  // `class Cart`, `def total`, `fn total`, `func (c *Cart) Total`
  /^(?:class|interface|enum|struct|union|trait|module|mod|namespace|object|record|protocol|extension|function\*?|defp?|defmodule|fn|fun|func(?: \([^)]*\))?|sub|macro_rules!) [\w$.:]+(?![\w$.:]| [\w*]+[;=,[ ]*$)/,
  // `impl<T> Display for Cart<T>`
  /^impl[< ][^{]{1,60}?(?= \{|$| where)/,
  // `describe('cart'`
  /^(?:describe|suite|test|it)\(['"`][^'"`]{1,60}['"`]/,
  // A method, or a function in C or Java: `total(items) {`, `char *name(void)`. Not `if (ready) {` or `run(() => {`.
  /^(?!(?:if|for|while|switch|catch|else|return|new|await|do|with|using|lock|try|match|elif|assert|raise|throw)\b)(?:[\w:<>,[\]?*&]+ +){0,4}[*&]*[\w$:~]+(?=\((?:[^()'"]*\)(?:[:\w ][^=;]*)?\{$| *$))/,
];
/** Only at the margin, since the same forms are statements inside a function. */
const TOP_LEVEL_DEFINITIONS = [
  // `type Cart`, `const total = (items) =>`, `Cart.prototype.total = function`, `const RATES = {`
  /^type \w+|^(?:(?:const|let|var) )?[\w$.]+(?=(?::[^=]+)? = (?:(?:async )?(?:function|\(.*(?:=>|\($))|.*[[{]$))/,
  // C's brace on a line of its own: `static int total(struct cart *c)`
  /^(?:[\w:<>*&]+ +){0,4}[*&]*[\w:~]+(?=\([^;'"]*[),]$)/,
];
/** It belongs to no definition's body: a comment, a label, a directive, or the rest of a signature. */
const PASSES_BY = /^(?:[{)#*]|\/[/*]|where\b|\w+:$)/;
const CLOSES = /^(?:[}\]]|end\b)/;
const CONTAINER =
  /^(?:class|interface|struct|trait|impl|module|mod|namespace|object|extension|enum|record|describe|suite|defmodule)\b/;
const MAX_READ_LENGTH = 200;
const MAX_DEPTH = 2;

/** Source code: its definitions and their members, with the lines to read. A definition ends where its indent does. */
export const sourceOutliner: Outliner = {
  maxBytes: 8 * 1024 * 1024,
  roomShare: 0.4,
  mightApply: () => true,

  outline(view, fits) {
    if (!looksLikeSource(view)) return undefined;
    const sections: Section[] = [];
    const open: (Section & { indent: number })[] = [];
    let lastCodeLine = 0;
    const isWhole = everyLine(view, (whole, line) => {
      const start = whole.slice(0, MAX_READ_LENGTH);
      const text = start.trim();
      if (text === '' || PASSES_BY.test(text)) return true;
      const indent = start.length - start.trimStart().length;
      while ((open.at(-1)?.indent ?? -1) >= indent)
        (open.pop() as Section).last = CLOSES.test(text) ? line : lastCodeLine;
      lastCodeLine = line;
      const parent = open.at(-1);
      if (parent && (open.length > MAX_DEPTH || !CONTAINER.test(parent.name))) return true;
      const name = definitionIn(text, indent);
      if (name) {
        const section = { name: detached(name), depth: open.length, first: line, indent };
        sections.push(section);
        open.push(section);
      }
      return sections.length <= MAX_SECTIONS;
    });
    const names = { kind: 'source', noun: 'definition' } as const;
    return isWhole ? outlineSections(names, sections, view.lineCount, fits) : undefined;
  },
};

function definitionIn(text: string, indent: number): string | undefined {
  const bare = text.replace(MODIFIERS, '');
  for (const pattern of indent === 0 ? [...DEFINITIONS, ...TOP_LEVEL_DEFINITIONS] : DEFINITIONS) {
    const name = pattern.exec(bare)?.[0];
    if (name) return name.replace(/:$/, '');
  }
  return undefined;
}
