import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REFERENCE_PAGE, reference } from '../../scripts/reference.ts';
import { run } from '../../src/api/run.ts';
import { seq } from '../support/replies.js';
import { PROJECT, sandbox } from '../support/sandbox.js';

const PAGES = ['README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)];
const textOf = (page) => readFileSync(join(PROJECT, page), 'utf8');
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(
    ([, block]) => block,
  );

test('the reference is made from the definitions; `npm run reference` rewrites it', async () => {
  expect(readFileSync(REFERENCE_PAGE, 'utf8')).toBe(await reference());
});

test('every link leads to a file and a heading', () => {
  const anchorsOf = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of PAGES) {
    for (const [, file, anchor] of textOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      expect(existsSync(join(PROJECT, target)), `${page} links to ${target}`).toBe(true);
      if (anchor) expect(anchorsOf(target)).toContain(anchor);
    }
  }
});

test.each(PAGES.filter((page) => blocksOf(page, 'sh').length > 0))(
  'the commands in %s work',
  async (page) => {
    const box = sandbox();
    box.write('payload.json', '{}');
    for (const log of ['build.log', 'ci.log', 'ci.log.gz']) box.write(log, seq(9000));
    // The programs that the examples wrap.
    for (const tool of ['npm', 'make', 'docker', 'grep'])
      symlinkSync('/bin/true', join(box.top, 'bin', tool));
    const saveRun = (call) => run(['seq', '9000'], { env: box.env, cwd: box.cwd, call });
    await saveRun('b7x2mq');
    await saveRun('k3f9a2');
    const lines = blocksOf(page, 'sh').flatMap((block) => block.match(/^(?:.*\| )?spill\b.*/gm) ?? []);

    for (const line of lines) {
      if (/^spill (?:show|read|grep|diff|failures|wait)\b/.test(line)) await saveRun();
      const { exitCode, stderr } = await box.sh(line);
      expect(/^spill (?:grep|wait --for)/.test(line) ? [0, 1] : [0], `${line}\n${stderr}`).toContain(
        exitCode,
      );
    }
  },
);

test("the envelope's example is what spill prints", async () => {
  const [line, ...printed] = blocksOf('docs/store.md', 'console')[0].split('\n');

  expect((await sandbox().sh(line.slice('$ '.length))).stdout).toBe(printed.join('\n'));
});

test.each(blocksOf('docs/library.md', 'js'))('library example %# runs', async (code) => {
  const box = sandbox();
  mkdirSync(join(box.cwd, 'node_modules'));
  symlinkSync(PROJECT, join(box.cwd, 'node_modules/spill'));
  box.write('example.mjs', code);

  const { exitCode, stdout, stderr } = await box.sh('node example.mjs');

  expect([exitCode, stderr]).toEqual([0, '']);
  expect(stdout).toContain('Full output: ');
});
