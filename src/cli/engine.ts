// V8's defaults suit a program that runs for minutes. An excerpt runs once, for a tenth of a second.
import { setFlagsFromString } from 'node:v8';

interface Flag {
  name: string;
  usual: number;
  tuned: number;
  /** V8 complains on stderr of a flag that it does not know, so each is set only where it is known to exist. */
  versions?: [first: number, last: number];
}

const TESTED_VERSIONS: [number, number] = [11, 14];

// They change while the optimiser's threads run, so each must be a budget that V8 reads once for a decision.
// `max-inlined-bytecode-size` is not: V8 asks twice whether a function may be inlined, and aborts if the answers differ.
const FLAGS: Flag[] = [
  // A pattern is otherwise compiled twice: for an interpreter, and on its second use to machine code.
  { name: 'regexp-tier-up-ticks', usual: 1, tuned: 0 },
  // The loops over bytes wait in one queue for the optimiser, so it should get fewer and smaller jobs.
  { name: 'max-inlined-bytecode-size-cumulative', usual: 920, tuned: 300 },
  { name: 'bytecode-size-allowance-per-tick', usual: 150, tuned: 20, versions: [11, 11] },
  // Left alone, it lets 60 MB of garbage pile up.
  { name: 'semi-space-growth-factor', usual: 2, tuned: 1 },
  { name: 'heap-growing-percent', usual: 0, tuned: 30 },
];

export function setEngineFlags(which: 'usual' | 'tuned'): void {
  const version = Number.parseInt(process.versions.v8, 10);
  const known = FLAGS.filter(
    ({ versions: [first, last] = TESTED_VERSIONS }) => version >= first && version <= last,
  );
  setFlagsFromString(known.map((flag) => `--${flag.name}=${flag[which]}`).join(' '));
}
