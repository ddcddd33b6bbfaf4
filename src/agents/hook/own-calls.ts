import { basename } from 'node:path';
import { type SimpleCommand, splitShellLine } from './shell-line.js';

/** Words that stand before a program: keywords, assignments, launchers, their flags and durations. */
const LEAD_IN =
  /^(?:[!{}]|if|then|elif|else|fi|do|done|\w+=.*|env|time|timeout|command|exec|node|npx|npm|pnpm|yarn|bunx|-.*|[\d.]+[smh]?)$/s;
const SPILL = /^spill(?:\.js|@.*)?$/;
const INCIDENTAL = /^(?:|cd|pushd|popd|export|set|echo|printf|true|:|for|sleep|exit)$/;

function programOf(command: SimpleCommand): string {
  return basename(command.find((word) => !LEAD_IN.test(word)) ?? '');
}

/** True if all that the line prints has been through spill, as in `cd app && spill grep FAIL | head`. */
export function isSpillsOwnCall(line: string): boolean {
  if (!line.includes('spill')) return false;
  const pipelines = splitShellLine(line)
    .map((pipeline) => pipeline.map(programOf))
    .filter((programs) => !programs.every((program) => INCIDENTAL.test(program)));
  return (
    pipelines.length > 0 && pipelines.every((programs) => programs.some((program) => SPILL.test(program)))
  );
}

/** True if spill ran somewhere inside the command, such as in a package script, and saved the real output. */
export function holdsExcerpt(output: string): boolean {
  return /^\[spill: .*\]\nFull output: /m.test(output);
}
