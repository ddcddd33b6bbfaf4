import { show } from '../api/show.js';
import type { Flags } from './definition.js';
import { replyAsJson } from './presenters/plain.js';
import { print, printJson, STDOUT } from './print.js';
import type { Exit } from './signals.js';

export async function runShow(target: string | undefined, flags: Flags): Promise<Exit> {
  const reply = await show(target, flags);
  if (flags.json) printJson(replyAsJson(reply));
  else print(STDOUT, reply.text);
  return { code: 0 };
}
