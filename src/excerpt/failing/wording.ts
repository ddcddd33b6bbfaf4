import type { ExplainedFailure } from '../../failures/failure.js';
import { formatCount, oneLine, pluralize } from '../../text/format.js';
import type { View } from '../../text/view.js';
import { countedFiles, folderOf, sharedFolderOf } from './files.js';
import { commonestFirst } from './groups.js';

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
const MAX_PLACES = 8;
const PARAMETERS = /(?<=\w)\[.*$/;

/** The failures that formats have read. */
export interface Reported {
  failures: readonly ExplainedFailure[];
  /** Whether the tools' totals bear them out. */
  areAll: boolean;
}

/** Puts failures into few words, for those whose own lines are not shown. */
export class Wording {
  private readonly view: View;
  private readonly sharedFolder: string;
  readonly isTerse: boolean;
  private readonly areAll: boolean;
  private readonly filesByGroup = new Map<readonly ExplainedFailure[], string[]>();

  /** `isTerse` leaves out all suites and folders. */
  constructor(view: View, { failures, areAll }: Reported, isTerse: boolean) {
    this.areAll = areAll;
    this.isTerse = isTerse;
    this.view = view;
    this.sharedFolder = sharedFolderOf(failures.flatMap(({ file }) => file ?? []));
  }

  sizeOf({ length }: readonly ExplainedFailure[]): string {
    return `${this.areAll ? '' : 'at least '}${formatCount(length)}`;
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
    const isNews = message && message !== before?.message;
    return [
      subjectOf(name, place),
      isNews && oneLine(message, MESSAGE_LENGTHS[this.isTerse ? 'terse' : 'full']),
    ]
      .filter(Boolean)
      .join(': ');
  }

  /** One row for each message, which is left out if it is the example's. */
  listWithMessages(failures: readonly ExplainedFailure[], example: ExplainedFailure): string[] {
    return commonestFirst(failures, ({ message }) => message)
      .flatMap((alike) => chunks(alike, MAX_PLACES))
      .map((alike) => {
        const earlier = alike
          .slice(0, -1)
          .map((failure) => this.describe({ ...failure, message: null }, example));
        return [...earlier, this.describe(alike.at(-1) as ExplainedFailure, example)].join(', ');
      });
  }

  /**
   * By name and place. The cases of one test are counted, as in `test_tax[7] and 7 more cases (a.py:12)`, and tests that fail at
   * one place share it.
   */
  list(failures: readonly ExplainedFailure[], before: ExplainedFailure): string[] {
    const tests = commonestFirst(
      failures,
      ({ name, file, line }) => `${name?.replace(PARAMETERS, '') ?? line} ${file}`,
    );
    const atOnePlace = commonestFirst(tests, (cases) => `${cases[0]?.file}:${linesOf(cases)}`);
    let previous = before;
    return atOnePlace
      .flatMap((alike) => chunks(alike, NAMES_IN_ROW))
      .map((row) => {
        const places = commonestFirst(row[0] ?? [], ({ line }) => line)
          .slice(0, MAX_PLACES)
          .map(([failure], at) =>
            this.placeOf(
              failure as ExplainedFailure,
              this.isTerse || at > 0 || failure?.file === previous.file,
            ),
          )
          .join(', ');
        const isPlaceNews = row[0]?.[0]?.line !== null || row[0]?.[0]?.file !== previous.file;
        const names = row.map((cases) => {
          const name = nameOf(cases[0] as ExplainedFailure, previous);
          previous = cases[0] as ExplainedFailure;
          return name && cases.length > 1 ? `${name} and ${pluralize(cases.length - 1, 'more case')}` : name;
        });
        return subjectOf(names.join(' | '), isPlaceNews || !names[0] ? places : '');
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

function subjectOf(name: string, place: string): string {
  return name && place ? `${name} (${place})` : name || place;
}

function linesOf(failures: readonly ExplainedFailure[]): string {
  return [...new Set(failures.map(({ line }) => line))].join();
}

function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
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
