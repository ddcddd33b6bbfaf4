import { print, printJson, STDOUT } from './print.js';

/** Prints a subcommand's result: its text, or with `--json` everything else. */
export function report(
  { text, ...data }: { text: string; next?: string | null },
  flags: { json?: boolean },
): void {
  if (flags.json) printJson(data.next ? { ...data, next: `${data.next} --json` } : data);
  else print(STDOUT, text);
}
