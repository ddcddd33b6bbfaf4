import { randomUUID } from 'node:crypto';
import type { StreamName } from '../../../capture/capture.js';
import type { Reply } from '../../../capture/reply.js';
import { bestEffort } from '../../../errors.js';
import { succeeded } from '../../../outcome.js';
import type { Settings } from '../../../settings/settings.js';
import { print, STDERR, STDOUT } from '../../print.js';
import { type Presentation, type Presenter, plainPresenter, STREAM_FDS } from '../plain.js';
import { annotations } from './github-annotations.js';
import { appendPathOutput, appendSummary } from './github-files.js';
import { Masks } from './github-masks.js';
import { latin1Bytes, WholeLines } from './whole-lines.js';

const MIGHT_BE_COMMAND = /^[\s\u0085]*::|##\[/m;

/** GitHub Actions: output is fenced so that it cannot issue workflow commands, except to mask a secret. */
export function githubPresenter(presentation: Presentation, { env, cwd }: Settings): Presenter {
  const { json, tee } = presentation;
  const masks = new Masks();
  // The runner reads each stream by itself, so a fence and its text must share one.
  const logFd = json ? STDERR : STDOUT;
  let resume = '';
  const stopCommands = () => {
    const token = randomUUID();
    resume = `::${token}::\n`;
    return `::stop-commands::${token}\n`;
  };

  const receiver = (stream: StreamName) =>
    new WholeLines((lines) => {
      const commands = masks.collect(lines);
      if (tee) print(logFd, latin1Bytes((commands && resume + commands + stopCommands()) + lines));
      // At once, because spill may be killed, and later steps print the secret too.
      else if (commands) print(json ? STDERR : STREAM_FDS[stream], latin1Bytes(commands));
    });
  const receivers = { stdout: receiver('stdout'), stderr: receiver('stderr') };

  const show = (fd: number, data: string | Buffer) => {
    const text = Buffer.from(data).toString('latin1');
    const needsFence = masks.allCommands || MIGHT_BE_COMMAND.test(data.toString());
    const lineEnd = text.endsWith('\n') ? '' : '\n';
    print(fd, needsFence ? latin1Bytes(masks.allCommands + stopCommands() + text + lineEnd + resume) : data);
  };
  const plain = plainPresenter(presentation, { show, quotesOutput: false });

  return {
    begin(recorder) {
      if (tee) print(logFd, `::group::Full output\n${stopCommands()}`);
      plain.begin(recorder);
    },
    output: (chunk, stream) => receivers[stream].push(chunk),
    end(unredacted) {
      for (const lines of Object.values(receivers)) lines.flush();
      if (tee) print(logFd, `${resume}::endgroup::\n`);
      const reply = forRunner(unredacted, (text) => masks.redact(text));
      plain.end(reply);
      if (!reply.spilled) return;
      if (!succeeded(reply)) {
        const workspace = { cwd, root: env.GITHUB_WORKSPACE || cwd };
        for (const command of annotations(reply.parts, workspace, reply.exitCode !== null))
          print(logFd, `${command}\n`);
      }
      const { GITHUB_STEP_SUMMARY: summaryPath, GITHUB_OUTPUT: outputsPath } = env;
      const { path } = reply;
      if (summaryPath && reply.sensitivity !== 'secret') bestEffort(() => appendSummary(summaryPath, reply));
      if (outputsPath && path) bestEffort(() => appendPathOutput(outputsPath, path));
    },
  };
}

/** Hides secrets, and joins each stream's pieces so that a command cannot hide across two of them. */
function forRunner(reply: Reply, redact: (text: string) => string): Reply {
  const joined = (stream: StreamName) =>
    Buffer.concat((reply.chunks ?? []).filter((chunk) => chunk.stream === stream).map(({ bytes }) => bytes));
  const chunks = (['stdout', 'stderr'] as const).map((stream) => ({ stream, bytes: joined(stream) }));
  return {
    ...reply,
    chunks: reply.chunks && chunks.filter(({ bytes }) => bytes.length > 0),
    text: redact(reply.text),
    command: reply.command && redact(reply.command),
    parts: reply.parts.map((part) =>
      part.kind === 'lines' ? { ...part, lines: part.lines.map(redact) } : part,
    ),
    outline: reply.outline && { ...reply.outline, rows: reply.outline.rows.map(redact) },
  };
}
