import type { Reply } from '../../capture/reply.js';
import { print, printJson, STDOUT } from '../print.js';
import { replyAsJson } from './json.js';
import { paintExcerpt } from './terminal/painted-excerpt.js';

/** Prints the reply of a stored output, as JSON, as plain text, or for a person. */
export async function reportReply(reply: Reply, flags: { json?: boolean }): Promise<void> {
  if (flags.json) printJson(replyAsJson(reply));
  else print(STDOUT, await paintExcerpt(reply));
}
