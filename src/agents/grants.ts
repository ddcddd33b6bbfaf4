const READING_SUBCOMMANDS = ['read', 'grep', 'diff', 'failures', 'wait'];

/** All that an agent is allowed to run unasked. These open only saved outputs and change nothing, unlike `stop`; a rule for spill itself would admit any command. */
export function readingCommands(programs: string[]): string[] {
  return [...new Set(programs)].flatMap((program) => READING_SUBCOMMANDS.map((name) => `${program} ${name}`));
}
