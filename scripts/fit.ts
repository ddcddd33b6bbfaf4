// Fits the ranking's weights to labelled logs, and rewrites them in the source. See docs/excerpt.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { WEIGHTS, type Weights } from '../src/excerpt/ranking/weights.js';
import { type Example, readExamples, tryWeights } from './fit/examples.js';

const WEIGHTS_FILE = new URL('../src/excerpt/ranking/weights.ts', import.meta.url);
/** A weight moves only for more than this gain in recall, so that no single log moves it. */
const MIN_GAIN = 0.0005;
/** These are shares of something, and stay below 1. */
const SHARE = /Share$|^down|^up|^across|^chatter|^passed|^cleanUp|^exact|^overlap/;

const program = new Command('npm run fit --')
  .argument('<corpus...>', 'folders with cases.jsonl and the logs that it names')
  .option('--tokens-per-point <tokens>', 'how many tokens one point of recall is worth', '500')
  .option('--rounds <count>', 'how often each weight is tried', '2')
  .option('--dry-run', 'leave the source as it is')
  .showHelpAfterError()
  .parse();
const options = program.opts<{ tokensPerPoint: string; rounds: string; dryRun?: boolean }>();

const examples = program.args.flatMap(readExamples);
const tuning = examples.filter(({ isHeldOut }) => !isHeldOut);
const heldOut = examples.filter(({ isHeldOut }) => isHeldOut);

function merit(weights: Weights): number {
  const { recall, tokens } = tryWeights(tuning, weights);
  return recall - tokens / Number(options.tokensPerPoint) / 100;
}

/** A step up and a step down. A share steps in its odds. */
function neighboursOf(name: keyof Weights, value: number): number[] {
  return [1.6, 1 / 1.6].map((factor) => {
    const next = SHARE.test(name)
      ? (value * factor) / (1 - value + value * factor)
      : value * Math.sqrt(factor);
    return Number(next.toPrecision(3));
  });
}

function report(title: string, weights: Weights): void {
  const describe = (group: Example[]) => {
    const { recall, tokens } = tryWeights(group, weights);
    return `${(100 * recall).toFixed(1)}% in ${tokens.toFixed(0)} tokens`;
  };
  console.log(`${title}: tuning ${describe(tuning)}, held out ${describe(heldOut)}`);
}

let best = WEIGHTS;
let bestMerit = merit(best);
report('Before', best);
for (let round = 1; round <= Number(options.rounds); round++) {
  for (const name of Object.keys(best) as (keyof Weights)[])
    for (const value of neighboursOf(name, best[name])) {
      const tried = { ...best, [name]: value };
      const triedMerit = merit(tried);
      if (triedMerit < bestMerit + MIN_GAIN) continue;
      console.log(`  ${name}: ${best[name]} → ${value}`);
      [best, bestMerit] = [tried, triedMerit];
      break;
    }
  report(`Round ${round}`, best);
}
if (!options.dryRun) {
  const source = readFileSync(WEIGHTS_FILE, 'utf8');
  writeFileSync(
    WEIGHTS_FILE,
    source.replace(/(\w+): [\d.]+,/g, (_, name: keyof Weights) => `${name}: ${best[name]},`),
  );
}
