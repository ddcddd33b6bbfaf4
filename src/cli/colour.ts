import { type Palette, PLAIN } from '../reply/palette.js';
import { isTerminal, STDOUT } from './print.js';

/** Colour for a terminal, unless `NO_COLOR` is set. chalk is loaded only then. */
export async function stdoutPalette(): Promise<Palette> {
  const { NO_COLOR, TERM } = process.env;
  if (NO_COLOR || TERM === 'dumb' || !isTerminal(STDOUT)) return PLAIN;
  const { Chalk } = await import('chalk');
  const { dim, green, red, yellow } = new Chalk({ level: 1 });
  return { frame: dim, lineNumber: green, match: red.bold, success: green, failure: red, pending: yellow };
}
