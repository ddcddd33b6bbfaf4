import { detached } from '../../text/detached.js';
import { everyLine } from '../../text/each-line.js';
import type { View } from '../../text/view.js';

export interface DiffSection {
  kind: 'commit' | 'file';
  name: string;
  first: number;
  last: number;
  added: number;
  removed: number;
}

export const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/m;
const COMMIT_HEADER = /^(?:commit|From) ([0-9a-f]{7,64})\b/;
const FILE_HEADER = /^diff (?:--git |--cc |-\w)/;
const MAX_SECTIONS = 100_000;
/** A few warnings may stand round a diff; more, and it is a log that quotes one. */
const MAX_FOREIGN_LINES = 20;
const MAX_NAME_LENGTH = 300;

/** The commits and files of a unified diff or `git log -p`. Undefined if a hunk is cut short or malformed. */
export function diffSections(view: View): DiffSection[] | undefined {
  const reader = new DiffReader();
  const isWhole = everyLine(view, (text, line) => reader.read(text, line)) && !reader.isInHunk;
  return isWhole ? reader.sections : undefined;
}

class DiffReader {
  readonly sections: DiffSection[] = [];
  private commit: DiffSection | undefined;
  private file: DiffSection | undefined;
  private place: 'outside' | 'message' | 'file header' | 'hunks' = 'outside';
  private oldLeft = 0;
  private newLeft = 0;
  private foreignLines = 0;
  private hasSubject = false;

  get isInHunk(): boolean {
    return this.oldLeft > 0 || this.newLeft > 0;
  }

  read(text: string, line: number): boolean {
    const isSound = this.isInHunk ? this.readHunkLine(text) : this.readHeader(text, line);
    if (this.commit) this.commit.last = line;
    if (this.file && this.place !== 'outside') this.file.last = line;
    return isSound && this.sections.length <= MAX_SECTIONS;
  }

  private readHunkLine(text: string): boolean {
    // Some tools strip the space of an empty context line.
    const sign = text[0] ?? ' ';
    if (sign === ' ' || sign === '-') this.oldLeft--;
    if (sign === ' ' || sign === '+') this.newLeft--;
    for (const section of [this.file, this.commit]) {
      if (section && sign === '+') section.added++;
      if (section && sign === '-') section.removed++;
    }
    return ' +-\\'.includes(sign) && this.oldLeft >= 0 && this.newLeft >= 0;
  }

  private readHeader(text: string, line: number): boolean {
    const commitId = COMMIT_HEADER.exec(text)?.[1];
    const hunk = HUNK_HEADER.exec(text);
    if (commitId) {
      this.commit = this.open('commit', commitId.slice(0, 10), line);
      this.file = undefined;
      this.place = 'message';
      this.hasSubject = false;
    } else if (FILE_HEADER.test(text) || (text.startsWith('--- ') && this.place !== 'file header')) {
      this.file = this.open('file', fileName(text), line);
      this.place = 'file header';
    } else if (hunk) {
      [this.oldLeft, this.newLeft] = [Number(hunk[1] ?? 1), Number(hunk[2] ?? 1)];
      this.place = 'hunks';
      return this.file !== undefined;
    } else if (this.place === 'message') {
      this.readMessage(text);
    } else if (this.place === 'file header') {
      if (this.file && /^(?:\+\+\+ (?!\/dev\/null)|rename to )/.test(text)) this.file.name = fileName(text);
    } else if (!text.startsWith('\\')) {
      this.place = 'outside';
      return (
        /^(?:$|Only in |Binary files |Index: |=+$|-- $|\d+\.\d+)/.test(text) ||
        ++this.foreignLines <= MAX_FOREIGN_LINES
      );
    }
    return true;
  }

  private readMessage(text: string): void {
    const subject = this.hasSubject ? undefined : /^(?: {4}|Subject: )(\S.{0,70})/.exec(text)?.[1];
    if (!subject || !this.commit) return;
    this.commit.name += ` ${detached(subject)}`;
    this.hasSubject = true;
  }

  private open(kind: DiffSection['kind'], name: string, line: number): DiffSection {
    const section = { kind, name, first: line, last: line, added: 0, removed: 0 };
    this.sections.push(section);
    return section;
  }
}

function fileName(header: string): string {
  const text = header.slice(0, 2 * MAX_NAME_LENGTH);
  const newName =
    /^diff --git .*? "?b\/(.*?)"?$/.exec(text) ??
    /^rename to (.*)/.exec(text) ??
    /^diff .* (\S+)$/.exec(text);
  const name =
    newName?.[1] ??
    text
      .slice(4)
      .replace(/\t.*/, '')
      .replace(/^"?[ab]\/(.*?)"?$/, '$1');
  return detached(name.slice(0, MAX_NAME_LENGTH));
}
