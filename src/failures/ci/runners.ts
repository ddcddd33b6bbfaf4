/** What a runner's line says. The first group of its pattern is a name or an exit status. */
export type Mark =
  | 'job starts'
  | 'job name'
  | 'step starts'
  /** A step that runs only if the job's own have passed, so a failure from here on is its. */
  | 'closing step starts'
  /** A step that runs after the job's own, whatever became of them. */
  | 'clean-up starts'
  /** Only the job's result follows, and the first `reason` in it says why it failed. */
  | 'steps end'
  | 'reason'
  | 'step was skipped'
  /** Steps that run side by side, with their lines mixed. They count as one. */
  | 'branches start'
  | 'branches end'
  | 'branch failed'
  /** The runner's own line, which says nothing of the step. */
  | 'bookkeeping'
  /** A rule follows, and then the step's output. */
  | 'banner ends'
  /** The runner's echo of the step's commands ends, and their output begins. */
  | 'script ends'
  /** The step runs a script, so an exit status would show if it failed. */
  | 'step is a script'
  | 'error'
  | 'step failed'
  /** Said after the clean-up, of the last step before it. */
  | 'job failed'
  | 'job cancelled'
  | 'job passed'
  /** The job ran to its end, well or not. */
  | 'job ends';

export interface Runner {
  name: string;
  /** Near either end of the raw log. */
  sign: RegExp;
  /** Each is matched at the start of a cleaned line, and the first that matches counts. */
  marks: [Mark, RegExp][];
}

/** Before a runner's own words on a raw line: gh's job and step, a timestamp, colours. */
const LEAD =
  '^(?:[^\\t\\n]{1,200}\\t[^\\t\\n]{1,200}\\t)?(?:\\xef\\xbb\\xbf)?(?:\\[?[\\d:.TZ-]{8,30}\\]? +(?:\\d\\d[OE][ +])?)?(?:\\x1b\\[8mha:[\\w/+=]+|\\x1b\\[[\\d;]*[mK]|\\x1b_bk;t=\\d+\\x07)*';
const startsLine = (words: string) => new RegExp(`${LEAD}(?:${words})`, 'm');

export const RUNNERS: Runner[] = [
  {
    name: 'Azure Pipelines',
    sign: startsLine('##\\[section\\](?:Starting|Finishing): '),
    marks: [
      ['job ends', /^##\[section\]Finishing: Finalize Job/],
      ['clean-up starts', /^##\[section\]Starting: (Finalize Job|Post-job: .*|Stop Containers)/],
      ['step starts', /^##\[section\]Starting: (.*)/],
      ['banner ends', /^Help {9}: /],
      ['script ends', /^=+ Starting Command Output =+/],
      ['job cancelled', /^##\[error\]The [oO]peration (?:was|will be) canceled/],
      // ##[error]Bash exited with code '1'.
      ['step failed', /^##\[error\].{0,200}?(?:exited with code|failed with (?:exit|return) code):? '?(\d+)/],
      ['error', /^##\[error\]/],
      ['bookkeeping', /^##\[section\]/],
    ],
  },
  {
    name: 'GitHub Actions',
    sign: startsLine(
      'Current runner version: |##\\[group\\]Run |##\\[error\\]Process completed|(?<=\\.\\d{7}Z )',
    ),
    marks: [
      ['job starts', /^Current runner version: /],
      ['job name', /^Complete job name: (.*)/],
      ['step starts', /^##\[group\](Run .*)/],
      ['step is a script', /^shell: /],
      ['script ends', /^##\[endgroup\]/],
      [
        'step failed',
        /^##\[error\](?:Process completed with exit code (\d+)|The (?:job|action) .* (?:exceeded the maximum|has timed out))/,
      ],
      ['job cancelled', /^##\[error\]The (?:operation was canceled|runner has received a shutdown signal)/],
      ['error', /^##\[error\]/],
      ['clean-up starts', /^(Post job cleanup)\.$/],
      ['job ends', /^Cleaning up orphan processes$/],
    ],
  },
  {
    name: 'GitLab',
    sign: startsLine(
      'Running with gitlab-runner |section_start:\\d+:(?:step_script|prepare_executor|cleanup_file_variables)|ERROR: Job failed[: ]',
    ),
    marks: [
      ['job starts', /^Running with gitlab-runner /],
      [
        'step starts',
        /^(Preparing (?:the ".*" executor|environment)|Getting source from Git repository|Restoring cache|Downloading artifacts)$/,
      ],
      ['closing step starts', /^((?:Saving cache|Uploading artifacts) for successful job)/],
      [
        'clean-up starts',
        /^(Running after_script|Saving cache for .*|Uploading artifacts for .*|Cleaning up (?:project directory|file based).*)/,
      ],
      ['step starts', /^\$ (.*?)(?: # collapsed multi-line command)?$/],
      ['job cancelled', /^ERROR: Job failed: cancell?ed/],
      ['job failed', /^ERROR: Job failed(?:.*exit (?:code|status) (\d+))?/],
      ['job passed', /^Job succeeded$/],
    ],
  },
  {
    name: 'Jenkins',
    sign: startsLine(
      '\\[Pipeline\\] (?:Start of|End of|stage)|Building (?:(?:remotely )?on .{1,200})?in workspace |Finished: (?:SUCCESS|FAILURE|ABORTED|UNSTABLE)\\r?$',
    ),
    marks: [
      ['clean-up starts', /^\[Pipeline\] \{ \((Declarative: Post Actions)\)/],
      ['steps end', /^\[Pipeline\] End of Pipeline/],
      ['branches start', /^\[Pipeline\] parallel$/],
      ['branches end', /^\[Pipeline\] \/\/ parallel$/],
      ['branch failed', /^Failed in branch (.*)/],
      ['step starts', /^\[Pipeline\] \{ \((.*)\)$/],
      ['step was skipped', /^Stage ".*" skipped due to /],
      ['step failed', /^Build step '.*' marked build as failure/],
      ['job failed', /^(?:ERROR: script returned exit code (\d+)|Finished: (?:FAILURE|UNSTABLE)$)/],
      // `ERROR: Coverage is too low`, or `groovy.lang.MissingPropertyException: No such property: image`
      ['reason', /^(?:ERROR: |(?:[a-z]\w*\.){1,12}[\w$]*(?:Exception|Error): )/],
      ['bookkeeping', /^\[Pipeline\] /],
      ['job cancelled', /^Finished: (?:ABORTED|NOT_BUILT)$/],
      ['job passed', /^Finished: SUCCESS$/],
    ],
  },
  {
    name: 'Buildkite',
    sign: startsLine(
      '~~~ (?:Preparing (?:working directory|plugins)|Running (?:commands|script|.* hook))|\\xf0\\x9f\\x9a\\xa8 Error: The ',
    ),
    marks: [
      // It prints no verdict for a job that passes, so only a hook that runs last shows that the log is whole.
      ['job ends', /^~~~ Running .*pre-exit hook/],
      ['clean-up starts', /^~~~ (Running .*(?:post-command|-artifact) hook|Uploading artifacts)/],
      // Not a test's `--- FAIL:` or `--- STDERR:`, nor a diff's file.
      [
        'step starts',
        /^(?:~~~|---|\+\+\+) (?!(?:FAIL|PASS|SKIP|BENCH):|(?:TRY \d+ )?std(?:out|err)|[ab.]?\/|\S+\t|expected|actual)(.*)/i,
      ],
      ['error', /^🚨 Error: The command was (?:interrupted|cancelled)/],
      ['step failed', /^🚨 Error: (?:The command exited with status (\d+))?/],
      ['job cancelled', /^# Received cancellation signal/],
    ],
  },
];
