// The ways in which each runner's real logs end, beyond a script's exit status.
import { expect, test } from 'vitest';
import { show } from '../../src/index.ts';
import { JOB_LOGS, NOISE } from '../support/ci-logs.js';
import { times } from '../support/replay.js';
import { sandbox } from '../support/sandbox.js';

const CAUSE = 'Error: no database at port 5432';
const CHATTER = NOISE.slice(0, 30);
const stage = (name, ...lines) => [`[Pipeline] { (${name})`, ...lines, '[Pipeline] }', '[Pipeline] // stage'];
const jenkins = (stages, ...result) =>
  ['[Pipeline] Start of Pipeline', ...stage('Build', ...NOISE), ...stages, '[Pipeline] End of Pipeline']
    .concat(result, 'Finished: FAILURE\n')
    .join('\n');
const EXIT = 'ERROR: script returned exit code 1';
const withAction = (...lines) =>
  JOB_LOGS['GitHub Actions']([], 'passed').replace(/.*Post job/, (line) =>
    ['##[group]Run actions/github-script@v7', '##[endgroup]', ...lines, line].join('\n'),
  );

async function shown(log) {
  const box = sandbox();
  return (await show(box.write('log', log), { env: box.env })).text;
}

test.each([
  [
    'GitHub: an action whose error is followed by a dump',
    withAction(`##[error]${CAUSE}`, ...times(60, (n) => `    'x-header-${n}': '1',`), '}'),
    'Run actions/github-script@v7',
  ],
  [
    'Azure: a script that fails for its stderr',
    JOB_LOGS['Azure Pipelines'](
      ['##[error]Traceback (most recent call last):', ...times(20, (n) => `  File "a.py", line ${n}`), CAUSE],
      'passed',
    ),
    'npm test',
  ],
  [
    'GitLab: an upload that fails after the script has passed',
    JOB_LOGS.GitLab(CHATTER, 'failed').replace(
      'ERROR: Job failed',
      `Uploading artifacts for successful job\n${CAUSE}\nCleaning up file based variables\n$&`,
    ),
    'Uploading artifacts for successful job',
  ],
  [
    'Jenkins: an exception, which comes after the pipeline',
    jenkins(
      stage('Deploy', ...CHATTER),
      `java.io.IOException: ${CAUSE}`,
      '\tat WorkflowScript.run(WorkflowScript:9)',
    ),
    'Deploy',
  ],
  ['Jenkins: the error step', jenkins(stage('Gate', '[Pipeline] error'), `ERROR: ${CAUSE}`), 'Gate'],
  [
    'Jenkins: a parallel branch that was not the last to start',
    jenkins(
      stage(
        'Test',
        ...[
          '[Pipeline] parallel',
          '[Pipeline] { (unit)',
          CAUSE,
          '[Pipeline] { (lint)',
          'Failed in branch unit',
        ],
        ...[...NOISE, '[Pipeline] // parallel'],
      ),
      EXIT,
    ),
    'unit',
  ],
  [
    'Jenkins: a stage in a finally block',
    jenkins([...stage('Test', CAUSE), ...stage('Cleanup', ...CHATTER)], EXIT),
    'Test',
  ],
  [
    "Jenkins: the controller's own file, with its hidden links",
    jenkins(stage('Test', CAUSE), EXIT).replaceAll('[Pipeline]', '\x1b[8mha:////4Lk+9AAAA==\x1b[0m$&'),
    'Test',
  ],
  [
    "Buildkite: a test runner's headings",
    JOB_LOGS.Buildkite([CAUSE, '--- STDERR: shop cart::total ---', ...CHATTER], 'failed'),
    'npm test',
  ],
])('%s', async (_name, log, step) => {
  const reply = await shown(log);

  expect(reply).toContain(`[failed: ${log.includes('Complete job name') ? '"unit"; ' : ''}in step "${step}"`);
  expect(reply).toContain(CAUSE);
  expect(reply).not.toContain('ha://');
});

test('an action that reports an error and goes on has passed', async () => {
  expect(await shown(withAction(`##[error]${CAUSE}`, ...CHATTER))).toContain('CI job passed');
});

test("Buildkite's word on the signal that cancelled a job is no failure", async () => {
  const log = JOB_LOGS.Buildkite(CHATTER, 'cancelled').replace(
    'interrupting\n',
    '$&🚨 Error: The command was interrupted by a signal: signal: terminated\n',
  );

  expect(await shown(log)).toContain('CI job cancelled');
});
