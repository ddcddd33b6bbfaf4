import { Recorder } from '../../capture/recorder.js';
import type { Reply } from '../../capture/reply.js';
import { isContent } from '../../excerpt/routine/kind-of-output.js';
import type { Outcome } from '../../outcome.js';
import { BYTES_PER_TOKEN } from '../../reply/cost.js';
import { MIN_BUDGET_TOKENS } from '../../settings/budget.js';
import { sessionFromHostId } from '../../settings/session.js';
import { resolveSettings, type Settings } from '../../settings/settings.js';
import { type ByteSource, lineBlocks, readBytes } from '../../text/source.js';
import { View } from '../../text/view.js';
import { isTrusted } from '../../trust/provenance.js';
import { holdsExcerpt, isSpillsOwnCall } from './own-calls.js';
import { hintProgram } from './program.js';

/** A command that an agent has asked for. */
export interface AgentCommand {
  /** The agent's own shell line. */
  line: string | undefined;
  cwd: string | undefined;
  hostSessionId: string | undefined;
  /** The harness shows an output of this size whole, and a replacement too. */
  limitBytes: number;
}

export interface FinishedCommand extends AgentCommand {
  outcome: Outcome;
  output: ByteSource;
  /** True if the harness would show the model all of it. */
  fitsInline: boolean;
  /** What the harness shows of a longer output: as much as its limit holds, or only a short preview. */
  cutsTo: 'limit' | 'preview';
  /** True if the harness has no file of the whole output. */
  keepsNoCopy?: boolean;
  notes?: string[];
}

/** Content, such as a file that was printed on purpose, gets the harness's room up to this multiple of its limit. */
const NEAR_LIMIT = 2;

/** Records the run, and gives what the model should get in place of its output. Undefined leaves the output alone. */
export function intercept(finished: FinishedCommand): Reply | undefined {
  const { line, output, outcome, fitsInline, limitBytes } = finished;
  const whole = () => readBytes(output, 0, output.size);
  if (isSpillsOwnCall(line ?? '') || (fitsInline && holdsExcerpt(whole().toString()))) return undefined;

  const settings = settingsFor(finished);
  // Limits that the user has set win over the harness's.
  const { SPILL_THRESHOLD, SPILL_BUDGET, SPILL_CONTEXT } = process.env;
  const getsHostRoom =
    !(fitsInline || SPILL_THRESHOLD || SPILL_BUDGET || SPILL_CONTEXT) &&
    output.size <= NEAR_LIMIT * limitBytes &&
    isContent(View.of(whole()), outcome);
  // No token is shorter than a byte, so only the bytes limit this reply.
  const hostRoom = { budgetTokens: limitBytes, budgetBytes: limitBytes };
  const recorder = new Recorder(getsHostRoom ? { ...settings, ...hostRoom } : settings, {
    label: line,
    alwaysSave: !fitsInline,
    inlineBytes: fitsInline && !SPILL_THRESHOLD ? output.size : 0,
  });
  try {
    for (const { bytes } of lineBlocks(output)) recorder.push(bytes);
  } catch (error) {
    recorder.abandon();
    throw error;
  }
  const reply = recorder.finish(outcome, finished.notes);
  const isUntouched = reply.chunks !== undefined;
  // The harness's own cut spends none of that room on a header.
  const hostShowsMore = getsHostRoom && finished.cutsTo === 'limit' && isTrusted(reply);
  // With no saved copy, an excerpt would take the place of the only one: the harness's.
  const wouldLoseOutput =
    reply.spilled && reply.path === null && reply.sensitivity !== 'secret' && !finished.keepsNoCopy;
  return isUntouched || hostShowsMore || wouldLoseOutput ? undefined : reply;
}

export function settingsFor({ cwd, hostSessionId, limitBytes }: AgentCommand): Settings {
  const settings = resolveSettings({
    cwd,
    session: process.env.SPILL_SESSION || (hostSessionId ? sessionFromHostId(hostSessionId) : undefined),
    program: hintProgram(),
  });
  const deliverableTokens = Math.max(MIN_BUDGET_TOKENS, Math.floor(limitBytes / BYTES_PER_TOKEN));
  return {
    ...settings,
    budgetTokens: Math.min(settings.budgetTokens, deliverableTokens),
    // The next command may have another temporary folder, in or out of a sandbox, so hints give the path.
    rootIsAmbient: false,
  };
}
