import { errorCode, errorMessage } from '../errors.js';
import { oneLine } from '../text/format.js';
import { maskerOf } from '../trust/secrets/secrets.js';
import { print, STDERR } from './print.js';
import type { Exit } from './signals.js';

export const SUBCOMMAND_FAILED = 2;
export const NOTHING_RAN = 125;
const LAUNCH_STATUSES: Record<string, number> = { COMMAND_NOT_EXECUTABLE: 126, COMMAND_NOT_FOUND: 127 };
const MAX_MESSAGE_LENGTH = 1000;

/** One line, and never a stack trace. */
export function reportFailure(error: unknown, code: number): Exit {
  // It may quote an argument, in which a shell has expanded `$TOKEN`.
  const message = maskerOf(process.env)(errorMessage(error));
  print(STDERR, `spill: ${oneLine(message, MAX_MESSAGE_LENGTH)}\n`);
  return { code: LAUNCH_STATUSES[errorCode(error) ?? ''] ?? code };
}
