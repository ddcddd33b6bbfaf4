import type { ExplainedFailure } from '../../failures/failure.js';
import { formatCount, oneLine, pluralize } from '../../text/format.js';
import type { View } from '../../text/view.js';

const MAX_NAME_LENGTH = 160;
const MAX_MESSAGE_LENGTH = 140;
/** A folder that all the files share is left out if it is longer than this. */
const MIN_SHARED_FOLDER_LENGTH = 24;
const PLACE_LINE_BYTES = 1024;
/** What follows a file's name: `:12`, `(12,5)`, `:[12,5]` or `", line 12`. */
const POSITION = /^(?::\[\d+,\d+\]|\(\d+,\d+\)|", line \d+)/;

/** Puts failures into few words, for those whose own lines are not shown. */
export class Wording {
  private readonly view: View;
  private readonly shorten: (file: string) => string;

  constructor(view: View, failures: readonly ExplainedFailure[]) {
    this.view = view;
    this.shorten = shortenerFor(failures.flatMap(({ file }) => file ?? []));
  }

  /** `adds the tax (cart.test.js:12): expected 7 to be 8`, without what `known` has said already. */
  describe(failure: ExplainedFailure, known?: ExplainedFailure): string {
    const { name, message } = failure;
    const isSameFile = failure.file === known?.file;
    const place = isSameFile && failure.line === known?.line && name ? '' : this.placeOf(failure, isSameFile);
    const subject = name && place ? `${shortName(name)} (${place})` : name ? shortName(name) : place;
    const news = message === null || message === known?.message ? '' : oneLine(message, MAX_MESSAGE_LENGTH);
    return [subject, news].filter(Boolean).join(': ');
  }

  /** `27 failures like this one, in a.py (18) and b.py (9)` */
  sizeOf(members: readonly ExplainedFailure[], like: string, maxFiles: number): string {
    const files = this.filesOf(members);
    const others = files.length - maxFiles;
    const named = others > 1 ? [...files.slice(0, maxFiles), pluralize(others, 'other file')] : files;
    const where =
      named.length > 1 && maxFiles > 0 ? `, in ${named.slice(0, -1).join(', ')} and ${named.at(-1)}` : '';
    return `${formatCount(members.length)} failures like ${like}${where}`;
  }

  filesOf(members: readonly ExplainedFailure[]): string[] {
    return countedFiles(members.flatMap(({ file }) => (file === null ? [] : this.shorten(file))));
  }

  /** In the tool's own spelling, so that a search for it finds the report. */
  private placeOf({ file, line, evidence }: ExplainedFailure, isFolderKnown: boolean): string {
    if (file === null) return '';
    const baseName = file.slice(file.search(/[^/\\]*$/));
    const shown = isFolderKnown ? baseName : this.shorten(file);
    if (line === null) return shown;
    const text = evidence.place && !evidence.quote ? this.view.text(evidence.place, PLACE_LINE_BYTES) : '';
    const position = POSITION.exec(text.slice(text.indexOf(baseName) + baseName.length))?.[0] ?? `:${line}`;
    return `${position.startsWith('"') ? '"' : ''}${shown}${position}`;
  }
}

/** The end of a long name is the test's own, and its start the suite's. */
function shortName(name: string): string {
  return name.length > MAX_NAME_LENGTH ? `…${oneLine(name.slice(-MAX_NAME_LENGTH))}` : oneLine(name);
}

/** Each file once, with its count if that is more than one, the commonest first. */
export function countedFiles(files: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(file, (counts.get(file) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([file, count]) => oneLine(count > 1 ? `${file} (${formatCount(count)})` : file));
}

function shortenerFor(files: readonly string[]): (file: string) => string {
  let folder = files[0] ?? '';
  folder = folder.slice(0, folder.search(/[^/\\]*$/));
  for (const file of files)
    while (!file.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).search(/[^/\\]*$/));
  return (file) => (folder.length > MIN_SHARED_FOLDER_LENGTH ? `…${file.slice(folder.length - 1)}` : file);
}
