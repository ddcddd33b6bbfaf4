// What the model gets with spill and without. Each test prints the tokens on both sides.
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { BUILD_SCRIPT, ERROR, SOURCE_FILE, TYPE_ERRORS } from '../agents/support/long-failure.js';
import { agent } from './support/agent.js';
import { HARNESSES } from './support/harnesses.js';

const fileLinesIn = (text) =>
  SOURCE_FILE.split('\n').filter((line) => line && text.includes(line.trim())).length;
const errorFilesIn = (text) => new Set(text.match(/page\d+\.ts/g)).size;

async function shown(name, installs) {
  const box = agent(name);
  box.write('rates.js', SOURCE_FILE);
  box.write('errors.txt', TYPE_ERRORS);
  box.write('check.sh', 'cat errors.txt; exit 2');
  box.write('build.sh', BUILD_SCRIPT);
  if (installs) await box.install();
  const listAll = (results) => /`(\S+ failures \S+)`/.exec(results[1].text)?.[1] ?? 'true';
  const results = await box.run(['cat rates.js', 'sh check.sh', 'sh build.sh', listAll]);
  const [file, errors, failure, list] = results.map(({ text }) => text);
  return { file, errors, failure, list };
}

test.each(Object.keys(HARNESSES))(
  '%s: a file, a flood of errors and a long failure lose nothing to spill',
  async (name) => {
    const [without, withSpill] = [await shown(name, false), await shown(name, true)];

    const both = (key, measure) =>
      [without, withSpill]
        .map((side) => `${measure(side[key])} in ${encode(side[key]).length} tokens`)
        .join(' -> ');
    console.log(
      `${name}: file lines ${both('file', fileLinesIn)}; error files ${both('errors', errorFilesIn)}; cause ${both('failure', (text) => text.includes(ERROR))}`,
    );
    expect(withSpill.failure).toContain(ERROR);
    expect(fileLinesIn(withSpill.file)).toBeGreaterThanOrEqual(fileLinesIn(without.file));
    expect(withSpill.errors).toMatch(/450 failures/);
    expect(errorFilesIn(withSpill.errors)).toBeGreaterThanOrEqual(100);
    expect(withSpill.list).toMatch(/450 failures/);
  },
);
