import { readFileSync } from 'node:fs';
import { printJson } from '../../cli/print.js';
import type { Exit } from '../../cli/signals.js';
import { readSwitch } from '../../settings/settings.js';
import type { Harness } from '../harnesses.js';

/** Answers a harness's payload. Undefined leaves the tool's result as it is. */
export type HookHandler = (payload: unknown) => Promise<object | undefined> | object | undefined;

const HANDLERS: Record<Exclude<Harness, 'claude'>, () => Promise<HookHandler>> = {
  codex: async () => (await import('../codex/hook.js')).answerCodex,
  gemini: async () => (await import('../gemini/hook.js')).answerGemini,
  opencode: async () => (await import('../opencode/hook.js')).answerOpenCode,
};

/** `spill hook <harness>`. Whatever goes wrong, it exits 0 with a reply that changes nothing. */
export async function runHook(harness: Harness, args: string[]): Promise<Exit> {
  printJson((await answer(harness, args).catch(() => undefined)) ?? {});
  return { code: 0 };
}

async function answer(harness: Harness, args: string[]): Promise<object | undefined> {
  if (harness === 'claude') {
    if (!readSwitch('disable')) await (await import('../claude/hook.js')).finishBashCall(args);
    return undefined;
  }
  const payload: unknown = JSON.parse(new TextDecoder().decode(readFileSync(0)));
  return readSwitch('disable') ? undefined : (await HANDLERS[harness]())(payload);
}
