import { Recorder } from '../../capture/recorder.js';
import type { Reply } from '../../capture/reply.js';
import { bestEffort } from '../../errors.js';
import { type Outcome, succeeded } from '../../outcome.js';
import { readSwitch } from '../../settings/settings.js';
import { bufferSource } from '../../text/source.js';
import type { CommandHost } from '../harnesses.js';
import { type AgentCommand, intercept, settingsFor } from '../hook/intercept.js';
import { isSpillsOwnCall } from '../hook/own-calls.js';
import { HeldOutput } from './held-output.js';

/** Codex shows its models 10,000 tokens of an output, and counts one for every four bytes. */
const MODEL_LIMIT_BYTES = 40_000;
/** In code mode a script gets the output first, and may parse it. */
const SCRIPT_LIMIT_BYTES = 1024 * 1024;
const SET_ASIDE = /^SPILL_CODEX_(NODE_\w+)$/;

/** Runs the command that the start-up file has handed over. Whatever is wrong with spill, it runs once. */
export async function run(shell: string[], host: CommandHost): Promise<Outcome> {
  const { SPILL_CODEX_LINE: line = '', ...inherited } = host.env;
  const env = Object.fromEntries(
    Object.entries(inherited).map(([name, value]) => [name.replace(SET_ASIDE, '$1'), value]),
  );
  const argv = [...shell, line];
  const command = { line, cwd: undefined, hostSessionId: env.CODEX_THREAD_ID, limitBytes: MODEL_LIMIT_BYTES };
  const isWanted = bestEffort(() => !readSwitch('disable') && settingsFor(command) && !isSpillsOwnCall(line));
  if (!isWanted) return (await host.run(argv, env)).outcome;

  const isScripted = env.CODEX_TOOL_CALL_ID?.startsWith('exec-') ?? false;
  const held = new HeldOutput(host.print, SCRIPT_LIMIT_BYTES);
  const copy = new Copy(command);
  const { outcome, notes } = await host.run(argv, env, (chunk) => {
    copy.add(chunk);
    held.add(chunk);
  });
  held.stopWaiting();
  const reply = bestEffort(() => copy.finish(outcome, notes));
  const mayBeParsed = isScripted && succeeded(outcome) && copy.size <= SCRIPT_LIMIT_BYTES;
  if (reply && !mayBeParsed) host.print((held.shownBytes > 0 ? '\n' : '') + reply.text);
  else held.release();
  return outcome;
}

/** The whole output: in memory like any hook's, until it is so long that it is sure to be excerpted. */
class Copy {
  size = 0;
  private readonly chunks: Buffer[] = [];
  private readonly command: AgentCommand;
  private recorder: Recorder | undefined;

  constructor(command: AgentCommand) {
    this.command = command;
  }

  add(bytes: Buffer): void {
    this.size += bytes.length;
    // The reader reuses its memory.
    this.chunks.push(this.recorder ? bytes : Buffer.from(bytes));
    if (this.size <= SCRIPT_LIMIT_BYTES) return;
    this.recorder ??= new Recorder(settingsFor(this.command), { label: this.command.line, alwaysSave: true });
    for (const chunk of this.chunks.splice(0)) this.recorder.push(chunk);
  }

  finish(outcome: Outcome, notes: string[]): Reply | undefined {
    if (this.recorder) return this.recorder.finish(outcome, notes);
    const output = bufferSource(Buffer.concat(this.chunks));
    const fitsInline = this.size <= MODEL_LIMIT_BYTES;
    return intercept({
      ...this.command,
      outcome,
      notes,
      output,
      fitsInline,
      cutsTo: 'limit',
      keepsNoCopy: true,
    });
  }
}
