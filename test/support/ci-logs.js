import { recording, times, word } from './replay.js';

export const NOISE = times(600, (n) => `Downloading ${word(n)} 1.${n}`);
export const FAILING_TESTS = String(recording('vitest.before')).trimEnd().split('\n').slice(-90);
/** In a step that passes, and in the clean-up. */
export const HARMLESS_ERROR = 'Error: optional cache is unreachable';
const ECHOED = 'test -f x || echo "ERROR: x is missing"';

const stamped = (lines) => lines.map((line) => `2027-01-02T03:04:05.1234567Z ${line}\n`).join('');
const text = (lines) => `${lines.join('\n')}\n`;
const section = (edge, name) => `\x1b[0Ksection_${edge}:1767323045:${name}\r\x1b[0K`;

/** A job's log as each runner writes it. Its step `npm test` prints `output`, and ends as `ending` says. */
export const JOB_LOGS = {
  'GitHub Actions': (output, ending, name = 'unit') =>
    stamped([
      "Current runner version: '2.330.0'",
      `Complete job name: ${name}`,
      ...[
        '##[group]Run npm ci',
        'npm ci',
        'shell: /usr/bin/bash -e {0}',
        '##[endgroup]',
        ...NOISE,
        `##[error]${HARMLESS_ERROR}`,
      ],
      ...[
        '##[group]Run npm test',
        'npm test',
        ECHOED,
        'shell: /usr/bin/bash -e {0}',
        '##[endgroup]',
        ...output,
      ],
      ...{
        failed: ['##[error]Process completed with exit code 3.'],
        cancelled: ['##[error]The operation was canceled.'],
        passed: [],
      }[ending],
      ...['Post job cleanup.', HARMLESS_ERROR, ...NOISE.slice(0, 40), 'Cleaning up orphan processes'],
    ]),
  'Azure Pipelines': (output, ending) =>
    stamped([
      ...[
        '##[section]Starting: Initialize job',
        ...NOISE,
        HARMLESS_ERROR,
        '##[section]Finishing: Initialize job',
      ],
      ...[
        '##[section]Starting: npm test',
        'Script contents:',
        ECHOED,
        '====== Starting Command Output ======',
        ...output,
      ],
      ...{
        failed: ["##[error]Bash exited with code '3'."],
        cancelled: ['##[error]The operation was canceled.'],
        passed: [],
      }[ending],
      ...[
        '##[section]Finishing: npm test',
        '##[section]Starting: Finalize Job',
        HARMLESS_ERROR,
        '##[section]Finishing: Finalize Job',
      ],
    ]),
  GitLab: (output, ending) =>
    text([
      '\x1b[0KRunning with gitlab-runner 18.4.0 (139a0ac0)\x1b[0;m',
      `${section('start', 'step_script')}\x1b[36;1mExecuting "step_script" stage of the job script\x1b[0;m`,
      ...['\x1b[32;1m$ npm ci\x1b[0;m', ...NOISE, HARMLESS_ERROR, '\x1b[32;1m$ npm test\x1b[0;m', ...output],
      `${section('end', 'step_script')}${section('start', 'after_script')}\x1b[36;1mRunning after_script\x1b[0;m`,
      ...[`\x1b[32;1m$ ${ECHOED}\x1b[0;m`, HARMLESS_ERROR],
      {
        failed: 'ERROR: Job failed: exit code 3',
        cancelled: 'ERROR: Job failed: canceled',
        passed: 'Job succeeded',
      }[ending],
    ]),
  Jenkins: (output, ending) =>
    text([
      ...[
        'Started by timer',
        '[Pipeline] Start of Pipeline',
        '[Pipeline] { (Install)',
        ...NOISE,
        HARMLESS_ERROR,
      ],
      ...['[Pipeline] { (npm test)', ...output, '[Pipeline] // stage', '[Pipeline] { (Deploy)'],
      ...[
        'Stage "Deploy" skipped due to earlier failure(s)',
        '[Pipeline] { (Declarative: Post Actions)',
        HARMLESS_ERROR,
      ],
      '[Pipeline] End of Pipeline',
      ...{
        failed: ['ERROR: script returned exit code 3', 'Finished: FAILURE'],
        cancelled: ['Finished: ABORTED'],
        passed: ['Finished: SUCCESS'],
      }[ending],
    ]),
  Buildkite: (output, ending) =>
    text(
      [
        ...[
          '~~~ Preparing working directory',
          ...NOISE,
          HARMLESS_ERROR,
          '~~~ Running commands',
          `$ ${ECHOED}`,
          '+++ npm test',
          ...output,
        ],
        ...{
          failed: ['🚨 Error: The command exited with status 3', '^^^ +++'],
          cancelled: ['# Received cancellation signal, interrupting'],
          passed: [],
        }[ending],
        ...['~~~ Running global pre-exit hook', ...NOISE.slice(0, 9), HARMLESS_ERROR],
      ].map((line) => `\x1b_bk;t=1767323045000\x07${line}`),
    ),
};
