// Coding agents. A harness is the program that runs a model's commands. Each has a folder here, with the
// integration that `spill install` sets up and the hook that then swaps a long output for its excerpt.
import type { Outcome } from '../outcome.js';
import type { Integration } from './install/integration.js';

/** This process as the stand-in for a command: its environment, its signals and its output. */
export interface CommandHost {
  env: NodeJS.ProcessEnv;
  /** With no `onChunk`, the command writes straight to this process's outputs. */
  run(
    argv: string[],
    env: NodeJS.ProcessEnv,
    onChunk?: (chunk: Buffer) => void,
  ): Promise<{ outcome: Outcome; notes: string[] }>;
  print(data: Buffer | string): void;
}

/** Its parts load on use, so that a hook does not pay for the installer or for another harness. */
interface Descriptor {
  title: string;
  /** `project` is undefined for the user's own settings. */
  integration(): Promise<{ describe(project: string | undefined): Integration }>;
  /** For a harness that runs the command and then asks. An undefined answer leaves the tool's result as it is. */
  hook?(): Promise<{
    answer(payload: unknown, args: string[]): Promise<object | undefined> | object | undefined;
  }>;
  /** For a harness whose commands spill has to run itself. */
  runner?(): Promise<{ run(args: string[], host: CommandHost): Promise<Outcome> }>;
  /** For a harness that gives its commands this variable, but not its session's id. */
  session?: { variable: string; load(): Promise<{ joinSession(): void }> };
}

const TABLE = {
  claude: {
    title: 'Claude Code',
    integration: () => import('./claude/integration.js'),
    hook: () => import('./claude/hook.js'),
  },
  gemini: {
    title: 'Gemini CLI',
    integration: () => import('./gemini/integration.js'),
    hook: () => import('./gemini/hook.js'),
    session: { variable: 'GEMINI_CLI', load: () => import('./gemini/session.js') },
  },
  opencode: {
    title: 'OpenCode',
    integration: () => import('./opencode/integration.js'),
    hook: () => import('./opencode/hook.js'),
  },
  codex: {
    title: 'Codex',
    integration: () => import('./codex/integration.js'),
    runner: () => import('./codex/runner.js'),
  },
  copilot: {
    title: 'Copilot CLI',
    integration: () => import('./copilot/integration.js'),
    hook: () => import('./copilot/hook.js'),
  },
  pi: {
    title: 'pi',
    integration: () => import('./pi/integration.js'),
    hook: () => import('./pi/hook.js'),
  },
};

export type Harness = keyof typeof TABLE;
export const DESCRIPTORS: Record<Harness, Descriptor> = TABLE;
export const HARNESSES = Object.keys(TABLE) as Harness[];

export const isHarness = (name: unknown): name is Harness => HARNESSES.includes(name as Harness);

/** Accepts a package's name too, such as `claude-code`. Undefined for any other agent. */
export function harnessNamed(name: string): Harness | undefined {
  return HARNESSES.find(
    (harness) => harness === name.toLowerCase().replace(/-(?:code|cli|ai|coding-agent)$/, ''),
  );
}

export interface Install {
  harness: Harness;
  /** Absent for the user's own settings. */
  project?: string;
}

export async function integrationOf(install: Install): Promise<Integration> {
  return (await DESCRIPTORS[install.harness].integration()).describe(install.project);
}

/** For spill run as an agent's command, so that it works in the session that the hook writes to. */
export async function joinAgentSession(): Promise<void> {
  for (const { session } of Object.values(DESCRIPTORS))
    if (session && process.env[session.variable]) (await session.load()).joinSession();
}
