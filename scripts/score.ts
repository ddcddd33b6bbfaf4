// Measures how much of each failed build's labelled evidence its excerpt shows. See docs/excerpt.md.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { excerpt } from '../src/api/excerpt.js';
import { type Case, heldOutCases, readCases, readLog } from './score/corpus.js';
import { measure, type Result, summarize } from './score/measure.js';

const program = new Command('npm run score --')
  .argument('<corpus>', 'a folder with cases.jsonl and the logs that it names')
  .option('--budget <tokens>', 'the budget of each excerpt', '2000')
  .option('--only <text>', 'only logs whose path contains this', '')
  .option('--misses', 'list the first missed line of each log')
  .option('--show', 'print each excerpt')
  .option('--by-runner', 'give the figures of each tool too')
  .showHelpAfterError()
  .parse();
const [corpus] = program.args as [string];
const { budget, only, misses, show, byRunner } = program.opts<{
  budget: string;
  only: string;
  misses?: boolean;
  show?: boolean;
  byRunner?: boolean;
}>();

async function score(testCase: Case, earlierLog?: string): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), 'spill-score-'));
  // With the store in the environment, hints give a short id, as they do for most users.
  process.env.SPILL_DIR = dir;
  const options = { budget, label: 'build', trust: 'first-party-user-defined' };
  try {
    if (earlierLog) await excerpt(readLog(corpus, earlierLog), { ...options, exitCode: 0 });
    const reply = await excerpt(readLog(corpus, testCase.log), { ...options, exitCode: 1 });
    if (show) console.log(`${testCase.log}\n${reply.text}`);
    return measure(testCase, reply);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

const cases = readCases(corpus);
const heldOut = heldOutCases(cases);
const results: Result[] = [];
const afterPass: Result[] = [];
for (const testCase of cases.filter(({ log }) => log.includes(only))) {
  results.push(await score(testCase));
  if (testCase.passing) afterPass.push(await score(testCase, testCase.passing));
}

const runners = byRunner ? [...new Set(cases.flatMap(({ runner }) => runner ?? []))] : [];
const groups: Record<string, Result[]> = {
  ...Object.fromEntries(
    runners.map((name) => [name, results.filter(({ testCase }) => testCase.runner === name)]),
  ),
  'one failure': results.filter(({ testCase }) => testCase.failing_total === 1),
  tuning: results.filter(({ testCase }) => !heldOut.has(testCase)),
  'held out': results.filter(({ testCase }) => heldOut.has(testCase)),
  all: results,
  'without history': results.filter(({ testCase }) => testCase.passing),
  'with history': afterPass,
};
for (const [name, group] of Object.entries(groups)) {
  if (group.length > 0) console.log(summarize(name, group));
  // The misses of held-out logs stay unseen, so that no rule is made to fit them.
  if (!misses || name !== 'tuning') continue;
  for (const { testCase, missed } of group)
    if (missed[0])
      console.log(
        `  ${testCase.log} misses ${missed.length} of ${testCase.evidence.length}: ${JSON.stringify(missed[0][0])}`,
      );
}
