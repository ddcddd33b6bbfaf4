import { expect, test } from 'vitest';
import { findingsOf } from '../support/reports.js';

// Each tool has reported something, and then lost a run in its own way. The number is that of the line that says why.
const RUNS = {
  'a Rust test binary aborts': [
    6,
    `running 1 test
test adds ... ok
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s

running 2 tests
thread 'recurses' has overflowed its stack
error: test failed, to rerun pass \`--test deep\`
`,
  ],
  'a Go package times out': [
    4,
    `=== RUN   TestAdds
--- PASS: TestAdds (0.00s)
=== RUN   TestWaits
panic: test timed out after 10m0s
FAIL\texample.com/shop/cart\t600.004s
FAIL
`,
  ],
  "Surefire's JVM dies": [
    4,
    `[INFO] Results:
[INFO]
[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0
[ERROR] The forked VM terminated without properly saying goodbye. VM crash or System.exit called?
`,
  ],
  'a GoogleTest binary aborts': [
    5,
    `[ RUN      ] Cart.Adds
[       OK ] Cart.Adds (0 ms)
[  PASSED  ] 1 test.
[ RUN      ] Stock.Frees
free(): double free detected in tcache 2
`,
  ],
};

test.each(Object.entries(RUNS))(
  'gives no count, and leaves the cause in view, when %s',
  (_, [cause, log]) => {
    const { failureCount, totals, explained } = findingsOf(log);

    expect(totals).not.toEqual([]);
    expect(failureCount).toBeNull();
    expect(explained.filter(({ first, last }) => first <= cause && cause <= last)).toEqual([]);
  },
);

test('of passing TAP that breaks off, only the last rows are news', () => {
  const rows = Array.from({ length: 50 }, (_, at) => `# does not crash\nok ${at + 1} should not throw\n`);
  const { failureCount, explained } = findingsOf(`TAP version 13\n${rows.join('')}`);

  expect(failureCount).toBeNull();
  expect(explained).toEqual([{ first: 1, last: 96 }]);
});
