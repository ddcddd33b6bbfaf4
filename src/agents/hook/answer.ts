import { readFileSync } from 'node:fs';
import { bestEffort } from '../../errors.js';
import { readSwitch } from '../../settings/settings.js';
import { DESCRIPTORS, type Harness } from '../harnesses.js';

/** The reply to the payload on stdin. Undefined leaves the tool's result as it is. */
export async function answerHook(harness: Harness, args: string[]): Promise<object | undefined> {
  const payload: unknown = bestEffort(() => JSON.parse(new TextDecoder().decode(readFileSync(0))));
  return readSwitch('disable') ? undefined : (await DESCRIPTORS[harness].hook?.())?.answer(payload, args);
}
