import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, PROJECT } from './support/sandbox.js';

const LEVELS = [
  ['cli'],
  ['agents'],
  ['api'],
  ['capture'],
  ['compare'],
  ['excerpt', 'read', 'grep'],
  ['failures'],
  ['reply'],
  ['store', 'settings', 'trust'],
  ['text'],
];
const SOURCE = `${PROJECT}src`;
const levelOf = (file) => LEVELS.findIndex((folders) => folders.includes(file.split('/')[0]));

function importsOf(file, { withTypes }) {
  const statements = readFileSync(`${SOURCE}/${file}`, 'utf8').matchAll(
    /^(?:import|export) (type )?[^;]*? from '(\.[^']+)\.js';|import\('(\.[^']+)\.js'\)/gm,
  );
  return [...statements]
    .filter(([, type, , lazy]) => withTypes || !(type || lazy))
    .map(([, , eager, lazy]) => posix.join(posix.dirname(file), `${eager ?? lazy}.ts`));
}

const files = filesUnder(SOURCE).map((file) => file.replaceAll('\\', '/'));

test('the source has the folders of the architecture, and no others', () => {
  const folders = readdirSync(SOURCE, { withFileTypes: true }).filter((entry) => entry.isDirectory());

  expect(folders.map(({ name }) => name).sort()).toEqual(LEVELS.flat().sort());
});

test('imports go down the list of folders', () => {
  const upward = files.flatMap((file) =>
    importsOf(file, { withTypes: true })
      .filter((target) => levelOf(target) >= 0 && levelOf(target) < levelOf(file))
      .map((target) => `${file} imports ${target}`),
  );

  expect(upward).toEqual([]);
});

test('no file needs itself in order to load', () => {
  const left = new Map(files.map((file) => [file, importsOf(file, { withTypes: false })]));
  for (let size = 0; size !== left.size; ) {
    size = left.size;
    for (const [file, targets] of left) if (!targets.some((target) => left.has(target))) left.delete(file);
  }

  expect([...left.keys()]).toEqual([]);
});
