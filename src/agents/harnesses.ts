export const HARNESS_TITLES = {
  claude: 'Claude Code',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
  codex: 'Codex',
} as const;

export type Harness = keyof typeof HARNESS_TITLES;

export const HARNESSES = Object.keys(HARNESS_TITLES) as Harness[];

export function isHarness(name: unknown): name is Harness {
  return HARNESSES.includes(name as Harness);
}
