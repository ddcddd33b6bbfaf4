import { expect, test } from 'vitest';
import { composeExcerpt } from '../../src/excerpt/compose.ts';
import { ALARMING_STEMS, SIGNALS } from '../../src/failures/general/signals.ts';
import { View } from '../../src/text/view.ts';
import { times, word } from '../support/replay.js';

test.each(SIGNALS)(
  'the signal for $matches.0 matches its examples alone',
  ({ pattern, matches, ignores }) => {
    expect(matches.filter((line) => !pattern.test(line))).toEqual([]);
    expect(ignores.filter((line) => pattern.test(line))).toEqual([]);
  },
);

test.each(SIGNALS.flatMap(({ stems, matches }) => (stems ? matches : [])))(
  'the quick search finds %j',
  (line) => {
    for (const before of ['ok\n', 'ok \n', 'ok  \n'])
      expect(ALARMING_STEMS.find(Buffer.from(before + line))).not.toEqual([]);
  },
);

test.each([
  "main.o: in function `main': undefined reference to `total'",
  'Traceback (most recent call last):',
  'ts=1 level=err msg="disk gone"',
  'write: No space left on device',
  'Killed',
])('%s shows from 3,000 lines before the end', (line) => {
  const noise = times(3000, (n) => `compiling module ${word(n)}`);

  const { text } = composeExcerpt({
    view: View.of([...noise, line, ...noise].join('\n')),
    outcome: { state: 'exited', exitCode: 1 },
    provenance: { producerTrustClass: 'first-party-built-in' },
    notes: [],
    budgetTokens: 2000,
  });

  expect(text).toContain(`\n${line}\n`);
});
