import { expect, test } from 'vitest';
import { expectWithinBudget } from '../support/budget.js';
import { recording, replayer } from '../support/replay.js';

const NAMES = ['applies the discount', 'merges the settings', 'greets a guest'];
const SNAKE_NAMES = NAMES.map((name) => name.replaceAll(' ', '_'));
const JS_FAULTS = [
  ...NAMES,
  "(reading 'name')",
  'cache.test.js:3:23',
  'stock.test.js:250',
  'user.test.js:250',
];

/** Each fault's name, message and location, and the totals. */
const MUST_SHOW = {
  vitest: [...JS_FAULTS, 'expected 90 to deeply equal 85', '+   "retries": 2', '3 failed | 1921 passed'],
  jest: [...JS_FAULTS, 'Expected: 85', 'Received: 90', '"retries": 2', '3 failed, 1921 passed'],
  mocha: [...JS_FAULTS, '90 !== 85', 'retries: 2', '3 failing'],
  'node-test': [...JS_FAULTS, 'expected: 85', 'actual: 90', 'retries: 2', '# fail 3'],
  'node-test-spec': [...JS_FAULTS, '90 !== 85', 'retries: 2', 'fail 3'],
  tsc: ['cache.ts(3,6): error TS2339', 'stock.ts(2,1): error TS2304', 'user.ts(2,7): error TS2322'],
  eslint: [
    'src/cache.js',
    '92:26  error    Unreachable',
    'src/stock.js',
    "Duplicate key 'retries'",
    'src/user.js',
    "'missingHelper' is not defined",
    '3 errors',
  ],
  gcc: [
    'cache.c:107:11: error',
    'return u->profile',
    'stock.c:107:10: error',
    'missing_helper(u)',
    'user.c:107:10: error',
    'return total + 1',
  ],
  'cargo-build': [
    'mismatched types',
    'src/user.rs:92:23',
    'expected `u32`',
    '`missing_helper`',
    'src/stock.rs:92:9',
    'no field `profile`',
    'src/cache.rs:93:10',
  ],
  'cargo-test': [
    ...SNAKE_NAMES,
    'src/cache.rs:323',
    'InvalidDigit',
    'src/stock.rs:323',
    'left: [2]',
    'src/user.rs:323',
    'right: 85',
    '3 failed',
  ],
  javac: [
    'cache.java:82: error',
    'variable profile',
    'stock.java:82: error',
    'method missingHelper',
    'user.java:82: error: incompatible types',
    '3 errors',
  ],
  pytest: [
    ...SNAKE_NAMES,
    "KeyError: 'profile'",
    'test_cache.py:4',
    'test_stock.py:168',
    'test_user.py:168',
    '90 != 85',
    '3 failed',
  ],
  unittest: [
    ...SNAKE_NAMES,
    'test_cache.py", line 4',
    "KeyError: 'profile'",
    'test_stock.py", line 168',
    "{'retries': 2} !=",
    'test_user.py", line 168',
    '90 != 85',
    'failures=2',
  ],
};

for (const budget of [2000, 1000]) {
  test.each(Object.entries(MUST_SHOW))(`shows every fault of %s in ${budget} tokens`, async (tool, texts) => {
    const reply = await replayer().replay(recording(`${tool}.before`), 1, ['--budget', String(budget)]);

    expect(texts.filter((text) => !reply.includes(text))).toEqual([]);
    expectWithinBudget(reply, budget);
  });
}
