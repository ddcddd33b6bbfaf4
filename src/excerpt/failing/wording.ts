import type { ExplainedFailure } from '../../failures/failure.js';
import { formatCount, oneLine } from '../../text/format.js';
import type { View } from '../../text/view.js';
import { groupBy } from './groups.js';

const MAX_NAME_LENGTH = 140;
const MESSAGE_LENGTHS = { full: 160, terse: 104 };
/** A folder that all the files share is left out if it is longer than this. */
const MIN_SHARED_FOLDER_LENGTH = 24;
const PLACE_LINE_BYTES = 1024;
/** What may follow a file's name in place of `:12`: `(12,5)`, `:[12,5]` or `", line 12`. */
const POSITION = /^(?::\[\d+,\d+\]|\(\d+,\d+\)|", line \d+)/;
/** What stands between a suite's name and its test's: `a.py::test_tax`, `shop.CartTest.adds`, `cart › adds`, `cart > adds`. */
const SUITE_END = /(?<=::| [›>] )|(?<=^(?:\w{1,60}\.){1,12})(?=\w+[.(]|test|should)/;
const NAMES_IN_ROW = 4;
const PARAMETERS = /(?<=\w)\[.*$/;

/** Puts failures into few words, for those whose own lines are not shown. */
export class Wording {
  private readonly view: View;
  private readonly sharedFolder: string;
  readonly isTerse: boolean;
  private readonly filesByGroup = new Map<readonly ExplainedFailure[], string[]>();

  /** `isTerse` leaves out all suites and folders. */
  constructor(view: View, failures: readonly ExplainedFailure[], isTerse: boolean) {
    this.isTerse = isTerse;
    this.view = view;
    this.sharedFolder = sharedFolderOf(failures.flatMap(({ file }) => file ?? []));
  }

  /** `adds the tax (cart.test.js:12): expected 7 to be 8`, without the suite, folder or message of the one `before`. */
  describe(failure: ExplainedFailure, before?: ExplainedFailure): string {
    const { message } = failure;
    const name = nameOf(failure, this.isTerse ? failure : before);
    // A file's name alone adds nothing to a test's, once it has been given.
    const place =
      name && failure.line === null && failure.file === before?.file
        ? ''
        : this.placeOf(failure, this.isTerse || failure.file === before?.file);
    const subject = name && place ? `${name} (${place})` : name || place;
    const isNews = message && message !== before?.message;
    return [subject, isNews && oneLine(message, MESSAGE_LENGTHS[this.isTerse ? 'terse' : 'full'])]
      .filter(Boolean)
      .join(': ');
  }

  /** By name and place. Those at one place share it, and the cases of one test are counted: `test_tax[…] ×8 (a.py:12)`. */
  list(failures: readonly ExplainedFailure[], before: ExplainedFailure): string[] {
    const places = groupBy(failures, ({ file, line }) => `${file}:${line}`);
    return places.flatMap((atPlace, at) => {
      const first = atPlace[0] as ExplainedFailure;
      let previous = places[at - 1]?.at(-1) ?? before;
      const place = this.placeOf(first, this.isTerse || first.file === previous.file);
      const names = groupBy(atPlace, ({ name }) => name?.replace(PARAMETERS, '')).map((cases) => {
        const name = nameOf(cases[0] as ExplainedFailure, previous);
        previous = cases[0] as ExplainedFailure;
        return cases.length > 1 ? `${name.replace(PARAMETERS, '[…]')} ×${formatCount(cases.length)}` : name;
      });
      if (!first.name) return place;
      const rows = Array.from({ length: Math.ceil(names.length / NAMES_IN_ROW) }, (_, row) =>
        names.slice(row * NAMES_IN_ROW, (row + 1) * NAMES_IN_ROW).join(' | '),
      );
      return rows.map((row) => (place ? `${row} (${place})` : row));
    });
  }

  filesOf(members: readonly ExplainedFailure[]): string[] {
    const files =
      this.filesByGroup.get(members) ??
      countedFiles(members.flatMap(({ file }) => file ?? [])).map((file) => this.shorten(file));
    this.filesByGroup.set(members, files);
    return files;
  }

  private shorten(file: string): string {
    const { length } = this.sharedFolder;
    return length > MIN_SHARED_FOLDER_LENGTH ? `…${file.slice(length - 1)}` : file;
  }

  /** In the tool's own spelling, so that a search for it finds the report. */
  private placeOf({ file, line, evidence }: ExplainedFailure, isFolderKnown: boolean): string {
    if (file === null) return '';
    const baseName = file.slice(folderOf(file).length);
    const shown = oneLine(isFolderKnown ? baseName : this.shorten(file));
    if (line === null) return shown;
    const text = evidence.place && !evidence.quote ? this.view.text(evidence.place, PLACE_LINE_BYTES) : '';
    const position = POSITION.exec(text.slice(text.indexOf(baseName) + baseName.length))?.[0] ?? `:${line}`;
    return `${position.startsWith('"') ? '"' : ''}${shown}${position}`;
  }
}

/** Without the file that the place gives, or the suites of the name `before`. A long name keeps its end. */
function nameOf({ name, file }: ExplainedFailure, before?: ExplainedFailure): string {
  const parts = (name ?? '').split(SUITE_END);
  const partsBefore = (before?.name ?? '').split(SUITE_END);
  const isKnown = (part: string, at: number) =>
    part === partsBefore[at] || (at === 0 && file !== null && part.startsWith(file));
  const own = parts
    .slice(parts.findIndex((part, at) => at === parts.length - 1 || !isKnown(part, at)))
    .join('');
  return own.length > MAX_NAME_LENGTH ? `…${oneLine(own.slice(-MAX_NAME_LENGTH))}` : oneLine(own);
}

/** Each file once, with its count if that is more than one, the commonest first. */
export function countedFiles(files: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(file, (counts.get(file) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([file, count]) => (count > 1 ? `${file} (${formatCount(count)})` : file));
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function sharedFolderOf(files: readonly string[]): string {
  let folder = folderOf(files[0] ?? '');
  for (const file of files) while (!file.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return folder;
}
