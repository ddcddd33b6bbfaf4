import { spawn, spawnSync } from 'node:child_process';
import { closeSync, constants, fchmodSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bestEffort } from '../errors.js';
import { randomCallId } from '../ids.js';

export interface PipeEnds {
  readFd: number;
  writeFd: number;
}

/** A Node child that calls `process.exit()` drops what the pipe has no room for. This is Linux's usual limit. */
const PIPE_BYTES = 1024 * 1024;
const F_SETPIPE_SZ = 1031;
const PERL_TIMEOUT_MS = 10_000;

// Makes and enlarges the pipes, names them under /proc, and holds them until its socket closes.
const PERL_SCRIPT = `
  for (1..$ARGV[0]) {
    pipe($read[$_], $write) && ($pid = readlink "/proc/self") or exit;
    fcntl($write, ${F_SETPIPE_SZ}, ${PIPE_BYTES});
    close $write;
    $paths .= "/proc/$pid/fd/" . fileno($read[$_]) . " ";
  }
  open SOCKET, "+<&=1"; syswrite SOCKET, $paths; sysread SOCKET, $_, 1;`;

/**
 * Node's own "pipes" are sockets, on which `echo > /dev/stderr` fails, and Node cannot call pipe(2).
 * Undefined where no real pipe can be made.
 */
export async function openRealPipes(count: number): Promise<PipeEnds[] | undefined> {
  if (process.platform === 'win32') return undefined;
  const enlarged =
    process.platform === 'linux' ? await pipesFromPerl(count).catch(() => undefined) : undefined;
  const pipes = enlarged ?? pipesFromFifos(count);
  // A child that changes user must still be able to reopen /dev/stderr. The pipes have no name by now.
  for (const { readFd } of pipes ?? []) bestEffort(() => fchmodSync(readFd, 0o622));
  return pipes;
}

async function pipesFromPerl(count: number): Promise<PipeEnds[] | undefined> {
  const perl = spawn('perl', ['-e', PERL_SCRIPT, String(count)], {
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { PATH: process.env.PATH },
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    const paths = await new Promise<string>((resolve, reject) => {
      timer = setTimeout(reject, PERL_TIMEOUT_MS);
      perl.on('error', reject);
      perl.stdout
        .once('data', (data) => resolve(String(data)))
        .on('end', reject)
        .on('error', reject);
    });
    return /^(?:\/proc\/\d+\/fd\/\d+ )+$/.test(paths) ? openAll(paths.trim().split(' ')) : undefined;
  } finally {
    clearTimeout(timer);
    perl.stdout?.destroy();
    perl.unref();
  }
}

function pipesFromFifos(count: number): PipeEnds[] | undefined {
  const paths = Array.from({ length: count }, () =>
    join(tmpdir(), `spill-pipe-${process.pid}-${randomCallId()}`),
  );
  const made = spawnSync('mkfifo', ['-m', '600', ...paths], { stdio: 'ignore' });
  const pipes = made.status === 0 ? openAll(paths) : undefined;
  for (const path of paths) bestEffort(() => rmSync(path));
  return pipes;
}

function openAll(paths: string[]): PipeEnds[] | undefined {
  const opened: number[] = [];
  const open = (path: string, flags: number) => opened[opened.push(openSync(path, flags)) - 1] as number;
  try {
    return paths.map((path) => ({
      readFd: open(path, constants.O_RDONLY | constants.O_NONBLOCK),
      writeFd: open(path, constants.O_WRONLY),
    }));
  } catch {
    for (const fd of opened) closeSync(fd);
    return undefined;
  }
}
