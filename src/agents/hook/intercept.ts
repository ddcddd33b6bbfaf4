import { existsSync } from 'node:fs';
import { Recorder } from '../../capture/recorder.js';
import type { Reply } from '../../capture/reply.js';
import type { Outcome } from '../../outcome.js';
import { BYTES_PER_TOKEN } from '../../reply/cost.js';
import { MIN_BUDGET_TOKENS } from '../../settings/budget.js';
import { sessionFromHostId } from '../../settings/session.js';
import { resolveSettings, type Settings } from '../../settings/settings.js';
import { SIDECAR_SUFFIX } from '../../store/layout.js';
import { outputPath } from '../../store/output-file.js';
import { holdsExcerpt, isSpillsOwnCall } from './own-calls.js';
import { hintProgram } from './program.js';

/** A command that a harness has run to its end. */
export interface FinishedCommand {
  /** The agent's own shell line. */
  line: string | undefined;
  cwd: string | undefined;
  hostSessionId: string | undefined;
  outcome: Outcome;
  output: Buffer | Iterable<Buffer>;
  /** True if the harness would show the model all of it. */
  fitsInline: boolean;
  /** The longest replacement that the harness delivers uncut. */
  maxReplyBytes: number;
  commandsInheritPath: boolean;
  notes?: string[];
  /** The same for two hooks that are asked about one command, so that only the first saves it. */
  call?: string;
}

/** Records the run, and gives what the model should get in place of its output. Undefined leaves the output alone. */
export function intercept(finished: FinishedCommand): Reply | undefined {
  const { line, output, fitsInline } = finished;
  const inline = fitsInline ? Buffer.concat(Buffer.isBuffer(output) ? [output] : [...output]) : undefined;
  if (isSpillsOwnCall(line ?? '') || (inline && holdsExcerpt(inline.toString()))) return undefined;

  // A threshold that the user has set wins over the harness's limit.
  const inlineBytes = inline && !process.env.SPILL_THRESHOLD ? inline.length : 0;
  const settings = settingsFor(finished);
  const recorder = new Recorder(settings, {
    label: line,
    alwaysSave: !inline,
    inlineBytes,
  });
  const { call } = settings;
  if (call && !recorder.sharePointer() && existsSync(outputPath(settings, call) + SIDECAR_SUFFIX))
    return undefined;
  const source = inline ?? output;
  try {
    for (const chunk of Buffer.isBuffer(source) ? [source] : source) recorder.push(chunk);
  } catch (error) {
    recorder.abandon();
    throw error;
  }
  const reply = recorder.finish(finished.outcome, finished.notes);
  const isUntouched = reply.chunks !== undefined;
  // With no saved copy, an excerpt would take the place of the only one: the harness's.
  const wouldLoseOutput = reply.spilled && reply.path === null && reply.sensitivity !== 'secret';
  return isUntouched || wouldLoseOutput ? undefined : reply;
}

function settingsFor(finished: FinishedCommand): Settings {
  const { cwd, hostSessionId, maxReplyBytes, commandsInheritPath, fitsInline, call } = finished;
  const settings = resolveSettings({
    cwd,
    call: fitsInline ? undefined : call,
    session: process.env.SPILL_SESSION || (hostSessionId ? sessionFromHostId(hostSessionId) : undefined),
    program: hintProgram(commandsInheritPath),
  });
  const deliverableTokens = Math.max(MIN_BUDGET_TOKENS, Math.floor(maxReplyBytes / BYTES_PER_TOKEN));
  return {
    ...settings,
    budgetTokens: Math.min(settings.budgetTokens, deliverableTokens),
    // The next command may have another temporary folder, in or out of a sandbox, so hints give the path.
    rootIsAmbient: false,
  };
}
