import { show } from '../api/show.js';
import { replyAsJson } from '../console/presenter.js';
import { print, printJson, STDOUT } from '../console/print.js';
import type { Exit } from '../console/signals.js';
import type { Flags } from './definition.js';

export async function runShow(target: string | undefined, flags: Flags): Promise<Exit> {
  const reply = await show(target, flags);
  if (flags.json) printJson(replyAsJson(reply));
  else print(STDOUT, reply.text);
  return { code: 0 };
}
