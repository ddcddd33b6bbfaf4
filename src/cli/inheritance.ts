import { basename } from 'node:path';
import type { Command, StartOptions } from '../api/run.js';
import { damagedWords } from '../capture/raw-bytes.js';
import { processStat } from '../store/owner.js';
import { inheritedFds } from './inherited-fds.js';

const REPLACEMENT = '\ufffd';

/** What the command would have had from spill's caller, and Node does not pass on by itself. */
export function inheritance(): Required<Pick<StartOptions, 'env' | 'extraFds' | 'ignoresHangup'>> {
  const extraFds = inheritedFds();
  const env = { ...process.env };
  const isDamaged = Object.entries(env).join().includes(REPLACEMENT);
  for (const { decoded, kept } of isDamaged ? damagedWords('environ') : []) {
    delete env[decoded.slice(0, decoded.indexOf('='))];
    env[kept.slice(0, kept.indexOf('='))] = kept.slice(kept.indexOf('=') + 1);
  }
  return { env, extraFds, ignoresHangup: isUnderNohup() };
}

/** The command with the bytes that it was typed with. It is at the end of spill's own arguments. */
export function withOriginalBytes(command: Command): Command {
  const words = 'shell' in command ? [command.shell] : command;
  const damaged = words.some((word) => word.includes(REPLACEMENT)) ? damagedWords('cmdline') : [];
  const restore = (word: string) => {
    const { decoded, kept } = damaged.at(-1) ?? {};
    if (!word.includes(REPLACEMENT) || !decoded?.endsWith(word)) return word;
    damaged.pop();
    // Without the option in `--shell=line`.
    return (kept as string).slice(decoded.length - word.length);
  };
  const restored = words.toReversed().map(restore).reverse();
  return 'shell' in command ? { shell: restored[0] as string } : restored;
}

/**
 * Node forgets that SIGHUP was ignored. But bash and zsh name the program that they started in `_`, and a script
 * that was started with `nohup` ignores the signal itself.
 */
export function isUnderNohup(): boolean {
  if (basename(process.env._ ?? '') === 'nohup') return true;
  return process.platform === 'linux' && ((processStat(process.ppid)?.ignoredSignals ?? 0) & 1) === 1;
}
