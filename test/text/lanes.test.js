import { expect, test } from 'vitest';
import { lanesOf } from '../../src/text/lanes.js';
import { View } from '../../src/text/view.js';

const lanesAfter = (sign = '') => lanesOf(View.of(`${sign}\n`));

test.each([
  ['turbo', 'api:test: '],
  ['turbo, with a scope', '@shop/web.app:test:unit: '],
  ['pnpm', 'packages/api test: '],
  ['pnpm, at the top', 'api test: ', 'Scope: 2 of 3 workspace projects'],
  ['nx', 'api: ', '> nx run api:test'],
  ['yarn', '[@shop/api]: '],
  ['concurrently', '[1] '],
  ['concurrently, with names', '[api] ', '[api] npm test exited with code 1'],
  ['docker compose', 'api-1  | '],
  ['docker compose, with names', 'postgres  | ', 'Attaching to postgres'],
  ['BuildKit', '#21 10.86 '],
  ['turbo in BuildKit', '#21 10.86 api:test: '],
  ['gh', 'linux\tRun tests\t', 'linux\tRun tests\t2026-01-02T03:04:05.1234567Z ok'],
  ['Jenkins', '[2026-01-02T03:04:05.678Z] '],
])('finds the prefix of %s', (_, prefix, sign) => {
  const lanes = lanesAfter(sign);
  expect(lanes.prefixOf(`${prefix}  Expected: 8`)).toBe(prefix);
  expect(lanes.strip(`${prefix}  Expected: 8`)).toBe('  Expected: 8');
  expect(lanes.nameOf(prefix.trimEnd())).toBe(lanes.nameOf(`${prefix}x`));
});

test.each([
  'main.c:12: error: no',
  'ld:error: no',
  'fatal error: no',
  'make: *** [all] Error 1',
  '[ERROR] Failed to execute goal',
  '[info] compiling',
  'FAIL\texample.com/shop\t0.1s',
  'index.js | 100 | 100',
  '#0 /app/index.php(3): run()',
  'tests/test_a.py::test_b FAILED',
])('finds none in %j', (text) => {
  expect(lanesAfter().nameOf(text)).toBe('');
});

test('a lane keeps its name as its clock runs', () => {
  const { nameOf } = lanesAfter();
  expect(nameOf('#21 9.86 a')).toBe(nameOf('#21 10.02 b'));
  expect(nameOf('#21 9.86 a')).not.toBe(nameOf('#22 9.86 a'));
  expect(nameOf('[03:04:05] a')).toBe(nameOf('[03:04:06] b'));
});
