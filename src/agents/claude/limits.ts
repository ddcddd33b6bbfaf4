import { splitShellLine } from '../hook/shell-line.js';
import { settingsFiles } from './locations.js';

export const SUCCESS_BYTES = 30_000;
/** The range of the `bashOutputMaxChars` setting. */
export const MIN_CONFIGURED_BYTES = 4000;
const MAX_CONFIGURED_BYTES = 128_000;
export const FAILURE_CHARACTERS = 11_000;
/** Claude Code takes their status 1 for an answer, not a failure. */
const ANSWERS_WITH_1 = /^(?:grep|rg|diff|find|git (?:diff|grep))(?: |$)/;

export interface ClaudeLimits {
  bytes: number;
  characters: number;
}

/** How much of a command's output Claude Code shows whole. */
export async function claudeLimits(
  exitCode: number,
  line: string,
  outputBytes: number,
): Promise<ClaudeLimits> {
  const fromVariable = Number(process.env.BASH_MAX_OUTPUT_LENGTH);
  const usual = fromVariable > 0 ? Math.min(fromVariable, SUCCESS_BYTES) : SUCCESS_BYTES;
  const bytes = (outputBytes > MIN_CONFIGURED_BYTES && (await configuredBytes())) || usual;
  const isAnswer = exitCode === 1 && ANSWERS_WITH_1.test(splitShellLine(line).flat().at(-1)?.join(' ') ?? '');
  return { bytes, characters: exitCode === 0 || isAnswer ? bytes : Math.min(bytes, FAILURE_CHARACTERS) };
}

async function configuredBytes(): Promise<number | undefined> {
  const { readHarnessSetting } = await import('../harness-settings.js');
  const value = readHarnessSetting(settingsFiles(process.cwd()), 'bashOutputMaxChars');
  return typeof value === 'number'
    ? Math.min(MAX_CONFIGURED_BYTES, Math.max(MIN_CONFIGURED_BYTES, value))
    : undefined;
}
