import { statSync } from 'node:fs';
import { bestEffort, SpillError } from '../errors.js';
import { oneLine, shellQuote } from '../text/format.js';
import { maskStoredCommand } from '../trust/secrets/secrets.js';
import { COMMAND_NAMES } from './commands/index.js';

const LAUNCH_CODES = ['COMMAND_NOT_FOUND', 'COMMAND_NOT_EXECUTABLE'];

/** A first word that could not be run may have been meant as a subcommand, or as a log to show. */
export function withSuggestion(error: unknown, [word = '', ...rest]: string[]): unknown {
  if (!(error instanceof SpillError) || !LAUNCH_CODES.includes(error.code)) return error;
  const stats = bestEffort(() => statSync(word));
  const isLog = stats?.isFile() && (stats.mode & 0o111) === 0;
  const name = isLog ? 'show' : COMMAND_NAMES.find((known) => isOneSlipFrom(word, known));
  if (!name) return error;
  const words = ['spill', name, ...(isLog ? [word] : []), ...rest].map(shellQuote);
  const line = oneLine(maskStoredCommand(words.join(' '), process.env));
  const advice = isLog ? `To excerpt that file, use \`${line}\`.` : `Did you mean \`${line}\`?`;
  return new SpillError(error.code, `${error.message.replace(/\.$/, '')}. ${advice}`);
}

/** One letter added, left out or changed, or two neighbours swapped: `lsit` for `list`. */
function isOneSlipFrom(typed: string, name: string): boolean {
  let same = 0;
  while (same < name.length && typed[same] === name[same]) same++;
  const [one, other] = [typed.slice(same), name.slice(same)];
  const swapped = one.slice(1, 2) + one.slice(0, 1) + one.slice(2);
  return [one.slice(1), swapped].includes(other) || [one, one.slice(1)].includes(other.slice(1));
}
