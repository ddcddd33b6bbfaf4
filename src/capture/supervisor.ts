import { bestEffort } from '../errors.js';
import type { Child } from './child.js';
import { ProcessTree } from './process-tree.js';
import { ENDING_SIGNALS } from './signal-names.js';

const KILL_GRACE_MS = 5000;
const SURVIVOR_CHECK_MS = 50;
/** `timeout` signals spill and then its group, and a harness may signal a tree one process at a time. */
const SAME_SIGNAL_MS = 200;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Sends signals to a child and its descendants, and sees that they end. */
export class Supervisor {
  private readonly pid: number;
  private readonly ownsGroup: boolean;
  private knownTree: ProcessTree | undefined;
  private hasExited = false;
  /** Who has had each signal that is being weighed. */
  private readonly recipients = new Map<NodeJS.Signals, Set<'spill' | 'helper'>>();
  private killTimer: NodeJS.Timeout | undefined;
  private killAtMs = 0;
  private groupInterrupts = 0;
  private endsSurvivors = false;

  constructor(child: Child, ownsGroup: boolean) {
    this.pid = child.pid;
    this.ownsGroup = ownsGroup;
  }

  private get tree(): ProcessTree {
    this.knownTree ??= new ProcessTree(this.pid, this.ownsGroup);
    return this.knownTree;
  }

  /**
   * Passes on a signal that was meant for the command. One that reaches both spill and its helper went to the whole
   * group, as Ctrl-C does, so the command has had it already. One that reaches the helper alone is a `kill $PPID`.
   */
  forward(signal: NodeJS.Signals, recipient: 'spill' | 'helper' = 'spill'): void {
    if (this.ownsGroup) {
      if (!this.hasExited) this.deliver(signal, false);
      return;
    }
    if (this.recipients.get(signal)?.add(recipient)) return;
    const recipients = new Set([recipient]);
    this.recipients.set(signal, recipients);
    setTimeout(() => {
      this.recipients.delete(signal);
      if (this.hasExited) return;
      // A Windows console sends its events to every process on it.
      if (process.platform === 'win32') this.deliver('SIGINT', true);
      else this.deliver(signal, recipients.size === 2 && this.tree.sharesOurGroup());
    }, SAME_SIGNAL_MS).unref();
  }

  /** Ends the child and its descendants. */
  terminate(): void {
    this.deliver('SIGTERM', false);
  }

  /** Call this when the child has exited. After a TERM, its descendants get the rest of their grace, then KILL. */
  async finish(): Promise<void> {
    this.hasExited = true;
    clearTimeout(this.killTimer);
    if (!this.endsSurvivors) return;
    this.tree.rootHasExited = true;
    while (this.tree.hasMembers() && Date.now() < this.killAtMs) await sleep(SURVIVOR_CHECK_MS);
    this.tree.send('SIGKILL');
  }

  private deliver(signal: NodeJS.Signals, childHadIt: boolean): void {
    if (!ENDING_SIGNALS.includes(signal)) {
      if (!childHadIt) bestEffort(() => process.kill(this.pid, signal));
      return;
    }
    if (!childHadIt) this.tree.send(signal);
    if (!childHadIt && signal === 'SIGTERM') {
      this.endsSurvivors = true;
      // A stopped process acts on no signal until it runs.
      if (process.platform !== 'win32') this.tree.send('SIGCONT');
    }
    // After one Ctrl-C a command may clean up for as long as it needs, or carry on.
    if (this.killTimer || (childHadIt && signal === 'SIGINT' && ++this.groupInterrupts === 1)) return;
    this.killAtMs = Date.now() + KILL_GRACE_MS;
    this.killTimer = setTimeout(() => this.tree.send('SIGKILL'), KILL_GRACE_MS);
  }
}
