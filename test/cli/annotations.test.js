import { expect, test } from 'vitest';
import { reportStep } from '../../src/cli/presenters/ci/github-step.ts';
import { unescaped } from '../../src/cli/presenters/ci/workflow-commands.ts';
import { excerpt } from '../../src/index.ts';
import { resolveSettings } from '../../src/settings/settings.ts';
import { readAsRunner } from '../support/ci-runner.js';
import { FIXTURES } from '../support/reports.js';
import { sandbox } from '../support/sandbox.js';

const GITHUB_LIMIT = 10;
const squashed = (text) => text?.replace(/\s+/g, ' ').slice(0, 150).trim();

test.each(FIXTURES.filter(({ failures }) => failures.length > 0).map(({ id, log }) => [id, log]))(
  'the annotations of %s are its failures',
  async (_id, log) => {
    const box = sandbox();
    const options = { env: { SPILL_DIR: box.store }, cwd: box.cwd };
    const reply = await excerpt(log, { ...options, exitCode: 1, alwaysSave: true });
    const isInProject = (file) =>
      /^\w[^:]*$/.test(file ?? '') && !/node_modules|site-packages|vendor|\.\./.test(file);
    for (const { file } of reply.failures) if (isInProject(file)) box.write(file, '');

    const { commands } = readAsRunner(
      reportStep({ reply, settings: resolveSettings(options), own: [], printed: 'excerpt' }),
    );

    const annotated = commands.map(({ properties, value }) => ({
      ...Object.fromEntries(properties.split(',').map((pair) => pair.split(/=(.*)/s, 2).map(unescaped))),
      text: unescaped(value),
    }));
    expect(annotated).toHaveLength(Math.min(GITHUB_LIMIT, reply.failures.length));
    if (reply.failures.length > GITHUB_LIMIT) return;
    for (const [at, { name, message, file, line }] of reply.failures.entries()) {
      expect(squashed(annotated[at].title)).toBe(squashed(name));
      expect(annotated[at].text).toContain(message ?? '');
      if (isInProject(file))
        expect(annotated[at]).toMatchObject({ file, ...(line && { line: String(line) }) });
    }
  },
);
