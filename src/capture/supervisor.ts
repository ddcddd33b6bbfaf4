import { bestEffort } from '../errors.js';
import { listProcesses, type ProcessEntry, withDescendants } from './process-tree.js';
import { Sentinel } from './sentinel.js';

const KILL_GRACE_MS = 5000;
/** Quick commands end before this, and never pay for a sentinel. */
const SENTINEL_AFTER_MS = 50;
const SURVIVOR_CHECK_MS = 50;

/** Sends signals to a child and its descendants, and sees that they end. */
export class Supervisor {
  private readonly pid: number;
  private readonly ownsGroup: boolean;
  /** Remembered, because descendants lose their place in the tree when their parent dies. */
  private signalled = new Set<number>();
  private sentinel: Sentinel | undefined;
  private readonly sentinelTimer: NodeJS.Timeout;
  private killTimer: NodeJS.Timeout | undefined;
  private killAtMs = 0;
  private groupInterrupts = 0;
  private hasExited = false;

  constructor(pid: number, ownsGroup: boolean) {
    this.pid = pid;
    this.ownsGroup = ownsGroup;
    this.sentinelTimer = setTimeout(() => {
      this.sentinel = new Sentinel(ownsGroup ? -pid : pid);
    }, SENTINEL_AFTER_MS);
  }

  /** Passes on a signal that spill received, unless the child has had it too. */
  async forward(signal: NodeJS.Signals): Promise<void> {
    const childHadIt = !this.ownsGroup && (await this.sentinel?.sawSignal()) && this.sharesOurGroup();
    if (this.hasExited) return;
    if (signal === 'SIGUSR1' || signal === 'SIGUSR2') {
      if (!childHadIt) bestEffort(() => process.kill(this.pid, signal));
      return;
    }
    if (!childHadIt) this.send(signal);
    // After one Ctrl-C a command may clean up for as long as it needs, or carry on.
    if (!childHadIt || signal !== 'SIGINT' || ++this.groupInterrupts > 1) this.killAfterGrace();
  }

  /** Ends the child and its descendants. */
  terminate(): void {
    this.send('SIGTERM');
    // A stopped process acts on no signal until it runs.
    this.send('SIGCONT');
    this.killAfterGrace();
  }

  childExited(): void {
    this.hasExited = true;
    clearTimeout(this.sentinelTimer);
    clearTimeout(this.killTimer);
    this.sentinel?.stop();
  }

  /** After `terminate`: gives the descendants the rest of their grace, then kills them. */
  async endSurvivors(): Promise<void> {
    while (this.members().size > 0 && Date.now() < this.killAtMs) {
      await new Promise((resolve) => setTimeout(resolve, SURVIVOR_CHECK_MS));
    }
    this.send('SIGKILL');
  }

  private killAfterGrace(): void {
    if (this.killTimer) return;
    this.killAtMs = Date.now() + KILL_GRACE_MS;
    this.killTimer = setTimeout(() => this.send('SIGKILL'), KILL_GRACE_MS);
  }

  private send(signal: NodeJS.Signals): void {
    this.signalled = this.members();
    for (const pid of this.signalled) bestEffort(() => process.kill(pid, signal));
  }

  private members(): Set<number> {
    const processes = currentProcesses();
    const isMember = ({ pid, group }: ProcessEntry) =>
      this.signalled.has(pid) || (this.ownsGroup && group === this.pid);
    const known = processes.filter(isMember).map(({ pid }) => pid);
    return withDescendants(this.hasExited ? known : [this.pid, ...known], processes);
  }

  // `timeout` and interactive shells move themselves to a new group, which Ctrl-C does not reach.
  private sharesOurGroup(): boolean {
    const processes = currentProcesses();
    const groupOf = (wanted: number) => processes.find(({ pid }) => pid === wanted)?.group;
    return groupOf(this.pid) === groupOf(process.pid);
  }
}

function currentProcesses(): ProcessEntry[] {
  return bestEffort(listProcesses) ?? [];
}
