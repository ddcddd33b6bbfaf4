import { type ByteSource, readBytes, unmasked } from './source.js';
import type { View } from './view.js';

/**
 * A task runner puts a prefix on each line that a task prints, and may interleave its tasks. The lines with one
 * prefix are a lane. They are judged without the prefix, and a report is followed within its lane.
 */
export interface Lanes {
  /** The same for lanes that are told apart in the same way. */
  readonly pattern: string;
  /** The start of a cleaned line that is not the task's own: `api:test: `, `#21 10.86 `. Empty if there is none. */
  prefixOf(text: string): string;
  /** The line as its task printed it. */
  strip(text: string): string;
  /** The same for every line of one lane, whatever its clock says. Empty for a line without a prefix. */
  nameOf(text: string): string;
}

interface Style {
  pattern: RegExp;
  /** For a prefix that ordinary lines resemble: it counts only if the runner has also left one of these. */
  signs?: string[];
}

const LEVEL = 'error|err|warn|warning|info|note|debug|trace|fatal|hint|help|success';

/** A prefix ends in a space, which a blank line may lack. */
const TASKS: Style[] = [
  // turbo: `api:test: `, `@shop/web:test:unit: `. Not `main.c:12: ` or `ld:error: `.
  {
    pattern: new RegExp(
      `(?:@[\\w.-]+/[\\w.-]+|[a-z][a-z\\d_-]*|//):(?!(?:${LEVEL}):)[a-z][\\w-]*(?::[a-z][\\w-]*){0,2}:`,
    ),
  },
  // pnpm: `packages/api test: `, `. lint: `, `api build: `. Not `fatal error: ` or `go build: `.
  {
    pattern: new RegExp(
      `(?:\\.|[\\w@.-]+(?:/[\\w@.-]+){1,6}) (?!(?:${LEVEL}):)[a-z][\\w-]*(?::[a-z][\\w-]*){0,2}:`,
    ),
  },
  { pattern: /(?!go )[a-z][\w-]* [a-z][\w-]*(?::[a-z][\w-]*){0,2}:/, signs: ['workspace projects'] },
  // nx and lerna: `api: `.
  {
    pattern: new RegExp(`(?!(?:${LEVEL}):)[a-z@][\\w@/.-]*:`),
    signs: ['nx run', 'Running target', 'lerna '],
  },
  // concurrently: `[1] `, `[api] `. Not sbt's `[info] `. Yarn: `[@shop/api]: `.
  { pattern: /\[\d{1,2}\]|\[[a-z@][\w@/.-]*\]:/ },
  {
    pattern: new RegExp(`\\[(?!(?:${LEVEL.toUpperCase()}|${LEVEL})\\])[\\w:-]+ *\\]`),
    signs: [' exited with code '],
  },
  // docker compose: `api-1  | `, or a container's own name. Not a row of a table.
  { pattern: /[a-z][\w.-]*[-_]\d{1,2} +\|/ },
  { pattern: /[a-z][\w.-]* +\|/, signs: ['Attaching to '] },
  // BuildKit: `#21 10.86 `, a step and its clock.
  { pattern: /#\d+ \d+\.\d+/ },
  // It repeats the end of a step that failed with the clock alone.
  { pattern: /\d+\.\d{1,3}/, signs: ['did not complete successfully'] },
];

/** `gh run view --log` puts a job and a step before each timestamp. Cleaned, its lines look like any table's. */
const GH = { raw: /\t(?:\xef\xbb\xbf)?\d{4}-[\d-]{5}T[\d:]{8}\.\d{7}Z/, pattern: /[^\t]+\t[^\t]+(?:\t|$)/ };

/** Jenkins's `[2026-01-02T03:04:05.678Z] ` and `03:04:05  `, `docker logs -t`, `[03:04:05] `, and `ts`. */
const CLOCK =
  /\[\d{4}-[\d-]{5}T[\d:.]+Z\]|\d{4}-[\d-]{5}T[\d:.]+Z|\[\d\d:\d\d:\d\d\]|\d\d:\d\d:\d\d |[A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d/;

/** Stands for the clock in the name of the lane in which BuildKit repeats a step's last lines. */
export const REPLAY = '#again';

const SAMPLE_BYTES = 16 * 1024;
/** No prefix is longer, and no pattern is let loose on more. */
const MAX_PREFIX_LENGTH = 300;

const known = new WeakMap<ByteSource, Lanes>();

export function lanesOf(view: Pick<View, 'source'>): Lanes {
  const lanes = known.get(view.source) ?? lanesFrom(sampleOf(view));
  known.set(view.source, lanes);
  return lanes;
}

/** The start, the middle and the end of the raw output, where a runner announces itself and sums up. */
function sampleOf({ source }: Pick<View, 'source'>): string {
  const lastStart = Math.max(0, source.size - SAMPLE_BYTES);
  return [...new Set([0, Math.floor(lastStart / 2), lastStart])]
    .map((start) => readBytes(unmasked(source), start, start + SAMPLE_BYTES).toString('latin1'))
    .join('\n');
}

function lanesFrom(sample: string): Lanes {
  const tasks = TASKS.filter(({ signs }) => signs?.some((sign) => sample.includes(sign)) ?? true)
    .map(({ pattern }) => pattern.source)
    .join('|');
  const job = GH.raw.test(sample) ? `(?:${GH.pattern.source})?` : '';
  // They nest: turbo in a Docker build in a CI job.
  const pattern = `^(${job})((?:${CLOCK.source})(?: |$))?((?:(?:${tasks})(?: |$)){0,2})`;
  const prefix = new RegExp(pattern);
  const match = (text: string) =>
    prefix.exec(text.length > MAX_PREFIX_LENGTH ? text.slice(0, MAX_PREFIX_LENGTH) : text) as RegExpExecArray;
  return {
    pattern,
    prefixOf: (text) => match(text)[0],
    strip: (text) => text.slice(match(text)[0].length),
    nameOf(text) {
      const [whole, jobAndStep = '', clock, task = ''] = match(text);
      if (whole === '') return '';
      // BuildKit's clock is no part of its step's name.
      const name = task.startsWith('#') ? task.replace(/ \S+/, '') : task.replace(/^\d+\.\d+/, REPLAY);
      return `${jobAndStep.trimEnd()}${clock ? '@' : ''}${name.trimEnd()}`;
    },
  };
}
