import { constants } from 'node:os';
import { signalledOutcome } from '../../capture/child.js';
import type { Outcome } from '../../outcome.js';
import { cancelledOutcome, INTERRUPTED } from '../hook/outcomes.js';

/** The text that Gemini CLI has for the model after a shell command, taken apart. */
export interface ShellResult {
  output: string;
  outcome: Outcome;
  /** Puts other text in the output's place, inside the same tags and status lines. */
  withOutput(text: string): string;
}

const CLOSING_TAG = '</untrusted_context>';
const OPENING = /^<untrusted_context[^>\n]*>\n(?:Output: |(Command was [^\n]*) Below is the output [^\n]*\n)/;
const STATUS_LINES =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: (\w+))?(?:\nBackground PIDs: [\d, ]+)?(?:\nProcess Group PGID: \d+)?$/;
const STATUS_SEARCH_LENGTH = 4096;

const escapeTag = (text: string) => text.replaceAll(CLOSING_TAG, '&lt;/untrusted_context&gt;');

/** `display` is the bare output when Gemini CLI has it as text. Undefined for a result of any other form. */
export function parseShellResult(content: string, display: string | undefined): ShellResult | undefined {
  const opening = OPENING.exec(content);
  const closing = `\n${CLOSING_TAG}`;
  if (!opening || !content.endsWith(closing)) return undefined;
  const [before, cancellation] = opening;
  const body = content.slice(before.length, -closing.length);

  // Where the bare output is known, its last lines cannot pass for status lines.
  const knownLength = display && body.startsWith(escapeTag(display)) ? escapeTag(display).length : 0;
  const status = cancellation
    ? null
    : STATUS_LINES.exec(body.slice(knownLength).slice(-STATUS_SEARCH_LENGTH));
  const statusLines = status?.[0] ?? '';
  const outputLength = body.length - statusLines.length;
  return {
    output: display && knownLength === outputLength ? display : body.slice(0, outputLength),
    outcome: cancellation ? cancelledOutcome(cancellation) : endedOutcome(status?.[1], status?.[2]),
    withOutput: (text) => before + escapeTag(text.trimEnd()) + statusLines + closing,
  };
}

function endedOutcome(exitCode: string | undefined, signalNumber: string | undefined): Outcome {
  if (exitCode !== undefined || signalNumber === undefined)
    return { state: 'exited', exitCode: Number(exitCode ?? 0) };
  const signal = Object.entries(constants.signals).find(([, number]) => String(number) === signalNumber)?.[0];
  return signal ? signalledOutcome(signal as NodeJS.Signals) : INTERRUPTED;
}
