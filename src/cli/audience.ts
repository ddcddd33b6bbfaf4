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
