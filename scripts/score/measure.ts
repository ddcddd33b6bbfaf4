import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Reply } from '../../src/index.js';
import type { Case } from './corpus.js';

export interface Result {
  testCase: Case;
  missed: string[][];
  recall: number;
  tokens: number;
  /** Absent if the case has no count to compare with. */
  count?: 'right' | 'wrong' | 'none';
}

export function measure(
  testCase: Case,
  { text: reply, failureCount = null }: Pick<Reply, 'text' | 'failureCount'>,
): Result {
  const shown = reply.replace(/\s+/g, ' ');
  const missed = testCase.evidence.filter((spellings) => !spellings.some((text) => shown.includes(text)));
  const tokens = countTokens(reply, { disallowedSpecial: new Set() });
  const count =
    testCase.right_counts &&
    (failureCount === null ? 'none' : testCase.right_counts.includes(failureCount) ? 'right' : 'wrong');
  return { testCase, missed, recall: 1 - missed.length / testCase.evidence.length, tokens, count };
}

export function summarize(name: string, results: Result[]): string {
  const mean = (value: (result: Result) => number) =>
    results.reduce((sum, result) => sum + value(result), 0) / results.length;
  const percent = (value: (result: Result) => number) => `${(100 * mean(value)).toFixed(1)}%`;
  const counted = results.filter(({ count }) => count);
  const shareCounted = (how: Result['count']) =>
    `${((100 * counted.filter(({ count }) => count === how).length) / counted.length).toFixed(1)}%`;
  return [
    name.padEnd(16),
    `logs ${results.length}`,
    `recall ${percent(({ recall }) => recall)}`,
    `blind ${percent(({ recall }) => Number(recall === 0))}`,
    `mean tokens ${mean(({ tokens }) => tokens).toFixed(0)}`,
    `max tokens ${Math.max(...results.map(({ tokens }) => tokens))}`,
    ...(counted.length > 0 ? [`counts right ${shareCounted('right')} wrong ${shareCounted('wrong')}`] : []),
  ].join('  ');
}
