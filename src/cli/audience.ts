import { isTerminal, STDOUT } from './print.js';

/** What coding agents set for the commands that they run. Some of them give a command a terminal. */
const AGENT_VARIABLES = [
  'AI_AGENT',
  'AUGMENT_AGENT',
  'CLAUDECODE',
  'CODEX_SANDBOX',
  'CODEX_THREAD_ID',
  'COPILOT_CLI',
  'PI_SESSION_ID',
  'CURSOR_AGENT',
  'GEMINI_CLI',
  'OPENCODE',
];

/** An agent reads every byte that is printed, and presses no keys. */
export function isAgent(env = process.env): boolean {
  return AGENT_VARIABLES.some((name) => env[name]);
}

/** Each of these asks for a part of the result, or for data. */
const NARROWING_FLAGS = ['offset', 'limit', 'lines', 'tail', 'bytes', 'skip', 'budget', 'context', 'json'];

/** Whether a person at a terminal has asked for a whole result. */
export function wantsPager(flags: Record<string, unknown>): boolean {
  const { PAGER, SPILL_BUDGET, SPILL_CONTEXT, TERM, CI } = process.env;
  // `PAGER=cat` is how a program that cannot press keys turns paging off, and it has no use for a gigabyte either.
  if (PAGER === '' || PAGER === 'cat' || SPILL_BUDGET || SPILL_CONTEXT || TERM === 'dumb' || CI) return false;
  return NARROWING_FLAGS.every((key) => flags[key] === undefined) && isTerminal(STDOUT) && !isAgent();
}
