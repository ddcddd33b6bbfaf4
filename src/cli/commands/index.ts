import type { CommandDefinition } from '../command.js';

/** Each is loaded only when it is called, so that no command pays for another's start-up. */
const COMMANDS: Record<string, () => Promise<{ default: unknown }>> = {
  show: () => import('./show.js'),
  read: () => import('./read.js'),
  grep: () => import('./grep.js'),
  failures: () => import('./failures.js'),
  diff: () => import('./diff.js'),
  wait: () => import('./wait.js'),
  stop: () => import('./stop.js'),
  list: () => import('./list.js'),
  sweep: () => import('./sweep.js'),
  clear: () => import('./clear.js'),
  install: () => import('./install.js'),
  uninstall: () => import('./uninstall.js'),
  doctor: () => import('./doctor.js'),
  complete: () => import('./complete.js'),
  hook: () => import('./hook.js'),
};

export const COMMAND_NAMES = Object.keys(COMMANDS);

export function isCommandName(word: string | undefined): word is string {
  return COMMAND_NAMES.includes(word ?? '');
}

export async function loadCommand(name: string): Promise<CommandDefinition> {
  return (await COMMANDS[name]?.())?.default as CommandDefinition;
}

export async function loadEveryCommand(): Promise<Map<string, CommandDefinition>> {
  return new Map(
    await Promise.all(COMMAND_NAMES.map(async (name) => [name, await loadCommand(name)] as const)),
  );
}
