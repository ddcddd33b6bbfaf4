import { splitShellLine } from '../hook/shell-line.js';

export interface BashCall {
  /** The agent's own line. */
  line: string | undefined;
  /** The variables that choose a store, as the script sets them for that line. */
  exports: Record<string, string>;
}

/** Reads Claude Code's script for a Bash call: `<setup> && eval '<line>' && pwd -P >| <file>`. */
export function readBashCall(script: string): BashCall {
  const commands = splitShellLine(script).flat();
  const assignments = commands
    .filter(([program]) => program === 'export')
    .flat()
    .map((word) => /^(TMPDIR|SPILL_[A-Z_]+)=([^$`~]*)$/.exec(word)?.slice(1))
    .filter((assignment) => assignment !== undefined);
  const [program, line] = commands.at(-2) ?? [];
  return { line: program === 'eval' ? line : undefined, exports: Object.fromEntries(assignments) };
}
