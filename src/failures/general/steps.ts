import { readBytes } from '../../text/source.js';
import type { View } from '../../text/view.js';
import type { LineRange } from '../failure.js';
import { followsOn, type Line } from './lines.js';

/** Where a line stands in a CI job. `script` is the runner's echo of a step's commands and environment. */
export type Stage = 'unknown' | 'script' | 'passed' | 'failed' | 'clean-up';

/** `The command "make" exited with 2.`, `##[error]Process completed with exit code 1.`, `ERROR: Job failed: …` */
const STEP_FAILED =
  /^(?:##\[error\]|ERROR: Job failed|Build step '.*' marked build as failure|(?:The command ".*)?" (?:failed and )?exited with [1-9]|No output has been received in|The job exceeded the maximum)/;
/** The line above which an earlier step ended well: `The command "make" exited with 0.`, or the next one's start. */
const STEP_PASSED = /^(?:(?:The command ".*)?" exited with 0|##\[group\]Run |##\[section\]Starting: )/;
const SCRIPT_START = '##[group]Run ';
const SCRIPT_END = '##[endgroup]';

/** Travis, GitHub Actions, Azure Pipelines, GitLab and Jenkins. */
const RUNNER_MARK =
  /travis_(?:fold|time):|Done\. Your build exited|The command ".{0,300}" exited with \d|##\[(?:group|error|section)\]|section_(?:start|end):\d|\[Pipeline\] |\nFinished: (?:FAILURE|UNSTABLE|ABORTED)/;
const PROBED_BYTES = 16 * 1024;

/** Whether some lines of an output are a CI job's log, by the marks of its runner near either end. */
export function isCiJob(view: View, { first, last }: LineRange): boolean {
  const { start } = view.span(first);
  const { end } = view.span(last);
  return [start, Math.max(start, end - PROBED_BYTES)].some((from) =>
    RUNNER_MARK.test(readBytes(view.source, from, Math.min(end, from + PROBED_BYTES)).toString('latin1')),
  );
}

function endsFailedStep(text: string): boolean {
  return STEP_FAILED.test(text);
}

/** The stage of each line. All are `unknown` unless a CI runner says that a step failed. */
export function stagesOf(lines: readonly Line[]): Stage[] {
  const stages = new Array<Stage>(lines.length).fill('unknown');
  const lastFailure = lines.findLastIndex(({ text }) => endsFailedStep(text));
  if (lastFailure < 0) return stages;
  stages.fill('clean-up', lastFailure + 1);
  let stage: Stage = 'failed';
  for (let at = lastFailure; at >= 0; at--) {
    const { text } = lines[at] as Line;
    if (endsFailedStep(text)) stage = 'failed';
    else if (STEP_PASSED.test(text)) stage = 'passed';
    stages[at] = stage;
    if (text.startsWith(SCRIPT_START)) stages.fill('script', at, scriptEnd(lines, at) + 1);
    if (!followsOn(lines, at)) stage = 'unknown';
  }
  return stages;
}

function scriptEnd(lines: readonly Line[], start: number): number {
  for (let at = start + 1; followsOn(lines, at); at++) {
    const { text } = lines[at] as Line;
    if (text.startsWith('##[')) return text === SCRIPT_END ? at : start;
  }
  return start;
}
