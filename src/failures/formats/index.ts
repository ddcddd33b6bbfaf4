import type { Format } from './format.js';
import { jest } from './js/jest.js';
import { tsc } from './js/tsc.js';
import { vitest } from './js/vitest.js';
import { MORE_FORMATS } from './more.js';
import { pytest } from './python/pytest.js';
import { sympy } from './python/sympy.js';
import { unittest } from './python/unittest.js';

/** Where two formats claim the same line, the earlier one has it. */
export const FORMATS: Format[] = [pytest, unittest, sympy, vitest, jest, tsc, ...MORE_FORMATS];
