import { detached } from '../../text/detached.js';
import { everyLine } from '../../text/each-line.js';
import type { Outliner } from './outliner.js';
import { MAX_SECTIONS, outlineSections, type Section } from './sections.js';

const HEADING = /^(#{1,6}) +\S.{0,70}/;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;

/** Scripts and test reports have `# ` lines too, so it takes a `##` heading after a blank line, and a document's start. */
export function isMarkdown(start: string): boolean {
  return (
    /^(?:#{1,3} |---\n|<[!a-z]|\[?!\[|[^\n]+\n(?:===|\n))/.test(start.trimStart()) &&
    /\n\n#{2,3} \S/.test(start)
  );
}

/** Markdown: its headings, with the lines to read. */
export const markdownOutliner: Outliner = {
  maxBytes: 8 * 1024 * 1024,
  roomShare: 0.4,
  mightApply: isMarkdown,

  outline(view, fits) {
    const sections: Section[] = [];
    let openFence = '';
    const isWhole = everyLine(view, (text, first) => {
      const fence = FENCE.exec(text)?.[1];
      if (fence && !openFence) openFence = fence;
      else if (fence?.startsWith(openFence) && text.trim() === fence) openFence = '';
      const [name, marks] = (!openFence && HEADING.exec(text)) || [];
      if (name && marks) sections.push({ name: detached(name.trimEnd()), depth: marks.length, first });
      return sections.length <= MAX_SECTIONS;
    });
    const names = { kind: 'markdown', noun: 'heading' } as const;
    return isWhole ? outlineSections(names, sections, view.lineCount, fits) : undefined;
  },
};
