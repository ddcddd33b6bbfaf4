// GitHub's workflow commands: writing them, and keeping an output's text from passing for one.
import { randomUUID } from 'node:crypto';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  /** Such as `file`, `line` and `title`. */
  properties: Record<string, string | number | undefined>;
  message: string;
}

/** The runner's two spellings: `::` after leading blanks, and `##[` anywhere in a line. */
export const MIGHT_BE_COMMAND = /^[\s\u0085]*::|##\[/m;

const MAX_MESSAGE_LENGTH = 2000;
const MAX_PROPERTY_LENGTH = 250;
const ESCAPES: Record<string, string> = { '%': '%25', '\r': '%0D', '\n': '%0A', ':': '%3A', ',': '%2C' };

/** Between these two lines the runner obeys nothing, and no output can guess the second. */
export function newFence(): { stop: string; resume: string } {
  const token = randomUUID();
  return { stop: `::stop-commands::${token}\n`, resume: `::${token}::\n` };
}

export function annotationCommand({ level, properties, message }: Annotation): string {
  const escaped = (text: string, special: RegExp) =>
    text.replace(special, (character) => ESCAPES[character] as string).replaceAll('##[', '# #[');
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${escaped(String(value).slice(0, MAX_PROPERTY_LENGTH), /[%\r\n:,]/g)}`,
  );
  const head = pairs.length > 0 ? `${level} ${pairs.join(',')}` : level;
  return `::${head}::${escaped(message.slice(0, MAX_MESSAGE_LENGTH), /[%\r\n]/g)}\n`;
}

export function unescaped(text: string): string {
  return text.replace(/%(?:25|0D|0A|3A|2C)/g, decodeURIComponent);
}
