import { fewFrames, type Place, placesIn } from '../account.js';
import type { Row } from '../rows.js';

// `./lib/cart.rb:6:in 'load'`, which RSpec starts with `# `.
export const RUBY_FRAME = /^\s*(?:# +)?(?<file>(?:\w:)?[^\s:]*[./][^\s:]+):(?<line>\d+)(?::in |$)/;
const LIBRARY = /\/(?:gems|lib\/ruby|vendor\/bundle)\/|^<internal|(?:^|\/)bin\/\w+$/;

/** The project's own frames of a Ruby backtrace. */
export function ownRubyFrames(rows: Row[]): Place[] {
  const own = placesIn(rows, RUBY_FRAME).filter(({ file }) => !LIBRARY.test(file));
  // Beyond the test are only the hooks around it.
  const test = own.findLastIndex(({ file }) => /_(?:spec|test)\.rb$/.test(file));
  return fewFrames(test < 0 ? own : own.slice(0, test + 1));
}
