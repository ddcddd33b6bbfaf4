import type { Format } from './format.js';
import { ava } from './js/ava.js';
import { bun } from './js/bun.js';
import { eslint } from './js/eslint.js';
import { jasmine } from './js/jasmine.js';
import { jest } from './js/jest.js';
import { karma } from './js/karma.js';
import { mocha } from './js/mocha.js';
import { nodeTest } from './js/node-test.js';
import { playwright } from './js/playwright.js';
import { tsc } from './js/tsc.js';
import { vitest } from './js/vitest.js';
import { jestJson } from './json/jest-json.js';
import { playwrightJson } from './json/playwright-json.js';
import { MORE_FORMATS } from './more.js';
import { mypy } from './python/mypy.js';
import { pytest } from './python/pytest.js';
import { ruff } from './python/ruff.js';
import { sympy } from './python/sympy.js';
import { unittest } from './python/unittest.js';
import { tap } from './tap.js';

/** Each reads one tool's report. Where two claim the same line, the earlier one has it. */
export const FORMATS: Format[] = [
  ...[pytest, unittest, sympy, mypy, ruff],
  ...[vitest, jest, mocha, nodeTest, tap, playwright, jasmine, karma, bun, ava, tsc, eslint],
  ...[jestJson, playwrightJson],
  ...MORE_FORMATS,
];
