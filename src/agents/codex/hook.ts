import { shortHash } from '../../ids.js';
import { UNKNOWN_OUTCOME } from '../../outcome.js';
import { intercept } from '../hook/intercept.js';
import { hintProgram } from '../hook/program.js';
import { textAt } from '../json.js';
import { findExecution } from './transcript.js';

/** Codex cuts a hook's text near this, and by default cuts no output that is shorter. */
const LIMIT_BYTES = 10_000;
const TRANSCRIPT_RETRIES = 5;
const TRANSCRIPT_RETRY_MS = 60;
const CUT_WARNING = /^Warning: truncated output(?: \(original token count: (\d+)\))?.*\n(?:.+\n){0,2}\n/;
const CUT_MARKER =
  /\n\.\.\. [^\n]{0,60}(?:truncated|omitted)[^\n]{0,30} \.\.\.\n|…\d+ (?:chars|tokens) truncated…/;

/** Codex's `PostToolUse` hook. */
export async function answer(payload: unknown): Promise<object | undefined> {
  const response = textAt(payload, 'tool_response');
  const isShellResult =
    textAt(payload, 'hook_event_name') === 'PostToolUse' && textAt(payload, 'tool_name') === 'Bash';
  if (!isShellResult || response === undefined) return undefined;

  const warning = CUT_WARNING.exec(response);
  const wasCut = warning !== null;
  const lookUp = () =>
    findExecution(textAt(payload, 'transcript_path') ?? '', textAt(payload, 'tool_use_id') ?? '');
  let execution = lookUp();
  // Codex writes the transcript in the background.
  for (let tries = 0; wasCut && !execution && tries < TRANSCRIPT_RETRIES; tries++) {
    await new Promise((resolve) => setTimeout(resolve, TRANSCRIPT_RETRY_MS));
    execution = lookUp();
  }
  const shown = response.replace(CUT_WARNING, '');
  // With a raised limit, the payload holds more than the transcript does.
  const text =
    wasCut && execution?.output && execution.output.length > shown.length ? execution.output : shown;
  const output = Buffer.from(text);
  const exitCode = execution?.exitCode;
  const reply = intercept({
    line: textAt(payload, 'tool_input', 'command'),
    cwd: execution?.cwd ?? textAt(payload, 'cwd'),
    hostSessionId: textAt(payload, 'session_id'),
    outcome: exitCode === undefined ? UNKNOWN_OUTCOME : { state: 'exited', exitCode },
    output,
    // A shorter output was cut only because the model asked for less. With no status, a reply would hide Codex's own.
    fitsInline: !wasCut || output.length <= LIMIT_BYTES || exitCode === undefined,
    maxReplyBytes: LIMIT_BYTES,
    // Commands run in a login shell, which sets its own PATH.
    commandsInheritPath: false,
    // Codex runs both the user's hook and the project's.
    call: `c${shortHash(JSON.stringify(payload))}`,
    notes: wasCut ? partialNotes(text, Number(warning[1] ?? 0)) : [],
  });
  // In code mode, `decision: "block"` would reject the call.
  return reply && { continue: false, stopReason: reply.text };
}

/** Codex counts a token for every four bytes that the command printed. */
function partialNotes(text: string, originalTokens: number): string[] {
  const marker = CUT_MARKER.exec(text);
  if (!marker && Math.ceil(Buffer.byteLength(text) / 4) >= originalTokens) return [];
  const where = marker ? `, at line ${text.slice(0, marker.index + 1).split('\n').length},` : '';
  return [
    `This output is partial: Codex dropped its middle${where} before spill saw it. To keep all of it, run the command as \`${hintProgram(false)} -- COMMAND\`.`,
  ];
}
