import { type ChildProcess, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import type { Readable, Writable } from 'node:stream';
import { errorMessage, SpillError } from '../errors.js';
import { patternError } from './pattern.js';

/** An open file, or chunks whose memory may be reused as soon as the next is asked for. */
export type SearchInput = number | Iterable<Buffer>;

// The input is the cleaned view already, so ripgrep must neither decode it nor take it for binary.
const FIXED_ARGS = ['--no-config', '--text', '--encoding=none', '--color=never', '--no-filename'];
/** For `numbers`: the lines' text is left out. */
export const LINE_NUMBER_ARGS = ['--line-number', '--max-columns=1'];
const NO_MATCH_STATUS = 1;

/** One run of ripgrep, which starts at once. Read `rows` or call `stop`. */
export class Ripgrep {
  private readonly child: ChildProcess;
  private readonly failure: Promise<unknown>;

  constructor(expression: string, args: string[], input: SearchInput) {
    const isFile = typeof input === 'number';
    this.child = spawn(ripgrepPath(), [...FIXED_ARGS, ...args, `--regexp=${expression}`, '-'], {
      stdio: [isFile ? input : 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const feeding = isFile ? undefined : feed(this.child.stdin as Writable, input).catch((error) => error);
    this.failure = Promise.all([feeding, exitFailure(this.child)]).then((failures) => failures.find(Boolean));
  }

  /** The lines that it prints, in batches. */
  async *rows(): AsyncGenerator<string[]> {
    try {
      let unfinished = '';
      for await (const chunk of (this.child.stdout as Readable).setEncoding('utf8')) {
        const rows = (chunk as string).split('\n');
        rows[0] = unfinished + rows[0];
        unfinished = rows.pop() as string;
        yield rows;
      }
      const failure = await this.failure;
      if (failure) throw failure;
    } finally {
      await this.stop();
    }
  }

  /** The number that starts each row: a count, or line numbers. */
  async numbers(): Promise<number[]> {
    const numbers: number[] = [];
    for await (const rows of this.rows()) for (const row of rows) numbers.push(Number.parseInt(row, 10));
    return numbers;
  }

  /** Once this resolves, the input is no longer read. */
  async stop(): Promise<void> {
    this.child.kill('SIGKILL');
    this.child.stdout?.destroy();
    await this.failure;
  }
}

async function feed(stdin: Writable, chunks: Iterable<Buffer>): Promise<void> {
  // ripgrep closes its input once it has enough matches.
  stdin.on('error', () => {});
  try {
    for (const chunk of chunks) if (await new Promise((resolve) => stdin.write(chunk, resolve))) break;
  } finally {
    stdin.end();
  }
}

function exitFailure(child: ChildProcess): Promise<SpillError | undefined> {
  let complaint = '';
  child.stderr?.setEncoding('utf8').on('data', (text) => {
    complaint += text;
  });
  return new Promise((resolve) => {
    child.on('error', (error) => resolve(searchFailed(errorMessage(error))));
    child.on('close', (status, signal) => {
      if (status === 0 || status === NO_MATCH_STATUS) resolve(undefined);
      else resolve(patternError(complaint) ?? searchFailed(complaint || `it ended with ${signal ?? status}`));
    });
  });
}

function searchFailed(cause: string): SpillError {
  return new SpillError(
    'SEARCH_FAILED',
    `ripgrep could not run: ${cause.trim()}. Reinstall spill with its optional dependencies, or pipe \`spill read --raw\` into grep.`,
  );
}

// The package's own entry is an ES module, which the CLI's bundle cannot load before Node 20.19.
function ripgrepPath(): string {
  const { platform, arch } = process;
  const binary = `@vscode/ripgrep-${platform}-${arch}/bin/${platform === 'win32' ? 'rg.exe' : 'rg'}`;
  try {
    return createRequire(createRequire(import.meta.url).resolve('@vscode/ripgrep')).resolve(binary);
  } catch {
    throw searchFailed(`${binary} is not installed`);
  }
}
