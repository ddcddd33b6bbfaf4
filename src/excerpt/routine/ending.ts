import { readsAsError } from '../../failures/general/signals.js';
import type { View } from '../../text/view.js';
import { isSpoken, QUOTED, writtenLines } from './content.js';
import { CLOSES_WELL, ENDS_BADLY, PASSING_TEST } from './signs.js';

export const CLOSING_LINES = 16;

/** What an output's last lines say of it. */
interface Ending {
  endsBadly: boolean;
  closesWell: boolean;
  /** Most of them are a tool's words, and not code or a listing. */
  isToolsOwn: boolean;
}

export function saysItFailed(text: string): boolean {
  return ENDS_BADLY.test(text) && !PASSING_TEST.test(text);
}

export function readEnding(view: View): Ending {
  const closing = writtenLines(view, view.lineCount - CLOSING_LINES + 1, CLOSING_LINES);
  const said = closing.filter((text) => !QUOTED.test(text));
  const endsBadly =
    said.some(saysItFailed) || closing.slice(-2).some((text) => isSpoken(text) && readsAsError(text));
  const closesWell = !endsBadly && said.some((text) => CLOSES_WELL.test(text));
  return { endsBadly, closesWell, isToolsOwn: said.length * 2 > closing.length };
}
