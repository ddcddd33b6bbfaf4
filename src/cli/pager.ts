import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { noteLine, oneLine } from '../text/format.js';
import { print, STDERR } from './print.js';

/** The shell's statuses for a program that it could not start. */
const DID_NOT_START = [126, 127];

/** Shows text in `$PAGER`, making only as much of it as is read. False if there is no pager, so nothing was shown. */
export async function page(steps: AsyncIterable<{ text: string }>): Promise<boolean> {
  const iterator = (async function* () {
    for await (const { text } of steps) yield text;
  })();
  // An error, such as an unknown ref, comes before the pager has taken the screen.
  const first = await iterator.next();
  const command = process.env.PAGER ?? 'less';
  // As for git: less quits if all fits on one screen, shows colours, and leaves its text on the screen.
  const env = { LESS: 'FRX', LV: '-c', ...process.env };
  const pager = spawn(command, { shell: true, env, stdio: ['pipe', 'inherit', 'inherit'] });
  // Ctrl-C is the pager's to handle. If spill ended, the shell and the pager would both read the keys.
  process.on('SIGINT', () => {});
  const closed = once(pager, 'close');
  pager.stdin.write(first.value ?? '');
  let failure: unknown;
  const rest = async function* () {
    try {
      yield* iterator;
    } catch (error) {
      failure = error;
    }
  };
  // Quitting early breaks the pipe, which is no fault.
  const feeding = pipeline(rest, pager.stdin).catch(() => {});
  const [status] = await closed;
  await feeding;
  if (failure) throw failure;
  if (!DID_NOT_START.includes(status)) return true;
  print(
    STDERR,
    `${noteLine(`the pager, ${oneLine(command)}, did not start. Set PAGER, or make it empty.`)}\n`,
  );
  return false;
}
