import { present, type Thrown } from '../account.js';
import type { Lines } from '../format.js';
import { ownPlace, readJsError } from '../js/error.js';
import { firstMatch, trimmed } from '../scan.js';

const MAX_VALUE_LINES = 6;

export interface Diagnostics extends Thrown {
  /** node:test marks a `describe`, which its totals leave out. */
  isSuite?: boolean;
  /** It failed only because its subtests did. */
  isParent?: boolean;
}

/** What follows a `not ok`: a YAML block, comments, or an indented stack. */
export function readDiagnostics(lines: Lines, row: number, limit: number): Diagnostics {
  const indent = (lines.at(row) as string).search(/\S/);
  const endOf = (from: number, belongs: (text: string) => boolean) => {
    let last = from;
    for (let at = from + 1; at <= limit && belongs(lines.at(at) as string); at++) if (lines.at(at)) last = at;
    return last;
  };
  const last = endOf(row, (text) => text === '' || text.search(/\S/) > indent);
  if (trimmed(lines, row + 1) === '---')
    return readYaml(lines, row + 2, firstMatch(lines, /^ *\.\.\.$/, row, last) ?? last);
  if (last > row) return { ...readJsError(lines, row + 1, last), last };
  return readComments(
    lines,
    row + 1,
    endOf(row, (text) => /^ *#(?! (?:Subtest|Looks like|(?:tests|pass|fail) +\d))|^$/.test(text)),
  );
}

function readYaml(lines: Lines, first: number, last: number): Diagnostics {
  const indent = lines.at(first)?.search(/\S/);
  const fields = new Map<string, number[]>();
  let current: number[] = [];
  for (let at = first; at <= last; at++) {
    const text = lines.at(at) as string;
    const key = text.search(/\S/) === indent && /^ *(\w+):/.exec(text)?.[1];
    if (key) {
      current = [];
      fields.set(key, current);
    }
    // `error: |-` holds nothing itself.
    if (text !== '' && !/^ *(?:\w+: [|>]-?|\.\.\.)$/.test(text)) current.push(at);
  }
  const field = (...keys: string[]) =>
    keys.flatMap((key) => fields.get(key)?.slice(0, MAX_VALUE_LINES) ?? []);
  const valueAt = (at?: number) =>
    trimmed(lines, at)
      .replace(/^(?:error|message|location|at|type|failureType): /, '')
      .replace(/^(['"])(.*)\1$/, '$2');
  const [message, ...rest] = field('error', 'message');
  const frames = [...(fields.get('stack') ?? []), ...field('at', 'location')];
  const [place, ...callers] = frames.flatMap(
    (at) => ownPlace(`at ${valueAt(at).replace(/^at /, '')}`, at) ?? [],
  );
  const values = fields.has('diff') ? field('diff') : field('expected', 'wanted', 'actual', 'found');
  const caller = callers.find(({ file }) => file !== place?.file);
  return {
    message: message === undefined ? undefined : valueAt(message),
    file: place?.file,
    line: place?.line,
    evidence: {
      message,
      place: place?.at,
      details: [...(values.length > 0 ? values : rest), ...present(caller?.at)],
    },
    last,
    isSuite: valueAt(field('type')[0]) === 'suite',
    isParent: valueAt(field('failureType')[0]) === 'subtestsFailed',
  };
}

/** Perl's `#   at t/a.t line 3.`, and bats's `# (in test file a.bats, line 3)`. */
const PLACE = /(?:\bat|test file) (\S+?),? line (\d+)/;

function readComments(lines: Lines, first: number, last: number): Diagnostics {
  const place = firstMatch(lines, PLACE, first, last);
  const [, file, line] = PLACE.exec(lines.at(place ?? -1) ?? '') ?? [];
  const [message, ...details] = Array.from(
    { length: Math.min(2 * MAX_VALUE_LINES, last - first + 1) },
    (_, at) => first + at,
  ).filter(
    (at) => at !== place && /\w/.test(lines.at(at) as string) && !lines.at(at)?.includes('Failed test'),
  );
  const text = trimmed(lines, message).replace(/^# */, '');
  return {
    message: text,
    file,
    line: file ? Number(line) : undefined,
    evidence: { message, place, details },
    last,
  };
}
