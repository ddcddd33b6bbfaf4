import type { StreamName } from '../../../capture/capture.js';
import type { Reply } from '../../../capture/reply.js';
import { bestEffort } from '../../../errors.js';
import { succeeded } from '../../../outcome.js';
import type { Settings } from '../../../settings/settings.js';
import { findMaskCommands } from '../../../trust/secrets/mask-commands.js';
import { print, STDERR, STDOUT } from '../../print.js';
import { type Presentation, type Presenter, plainPresenter, STREAM_FDS } from '../plain.js';
import { ToolAnnotations } from './tool-annotations.js';
import { latin1Bytes, WholeLines } from './whole-lines.js';
import { MIGHT_BE_COMMAND, newFence } from './workflow-commands.js';

/** GitHub Actions: output is fenced so that it cannot issue workflow commands. Its masks and annotations are issued for it. */
export function githubPresenter(presentation: Presentation, settings: Settings): Presenter {
  const { json, tee, trusted } = presentation;
  const masks = new Set<string>();
  const own = new ToolAnnotations();
  // The runner reads each stream by itself, so a fence and its text must share one.
  const logFd = json ? STDERR : STDOUT;
  const { stop, resume } = newFence();

  const newMasks = (lines: string) => {
    const commands = /add-mask/i.test(lines) ? findMaskCommands(lines) : [];
    return commands.map(({ line }) => (masks.has(line) ? '' : masks.add(line) && line)).join('');
  };
  const receiver = (stream: StreamName) =>
    new WholeLines((lines) => {
      const commands = newMasks(lines);
      if (trusted) own.collect(lines);
      if (tee) print(logFd, latin1Bytes((commands && resume + commands + stop) + lines));
      // At once, because spill may be killed, and later steps print the secret too.
      else if (commands) print(json ? STDERR : STREAM_FDS[stream], latin1Bytes(commands));
    });
  const receivers = { stdout: receiver('stdout'), stderr: receiver('stderr') };

  let endsLine = true;
  const show = (fd: number, data: string | Buffer) => {
    const text = Buffer.from(data).toString('latin1');
    const needsFence = masks.size > 0 || MIGHT_BE_COMMAND.test(data.toString());
    const lineEnd = text.endsWith('\n') ? '' : '\n';
    endsLine &&= needsFence || lineEnd === '';
    print(fd, needsFence ? latin1Bytes([...masks, stop, text, lineEnd, resume].join('')) : data);
  };
  const plain = plainPresenter(presentation, { show, quotesOutput: false });

  return {
    begin(recorder) {
      if (tee) print(logFd, `::group::Full output\n${stop}`);
      plain.begin(recorder);
    },
    output: (chunk, stream) => receivers[stream].push(chunk),
    async end(reply) {
      for (const lines of Object.values(receivers)) lines.flush();
      if (tee) print(logFd, `${resume}::endgroup::\n`);
      joinStreams(reply);
      plain.end(reply);
      if (!reply.spilled && succeeded(reply) && own.all.length === 0) return;
      const { reportStep } = await import('./github-step.js');
      const printed = tee ? 'all' : json ? 'none' : 'excerpt';
      const annotations = bestEffort(() => reportStep({ reply, settings, own: own.all, printed }));
      // Output that fits has stdout to itself, since a script may be reading it.
      const fd = reply.spilled ? logFd : STDERR;
      if (annotations)
        print(
          fd,
          Buffer.concat([latin1Bytes([endsLine ? '' : '\n', ...masks].join('')), Buffer.from(annotations)]),
        );
    },
  };
}

/** So that a command cannot hide across two pieces of one stream. */
function joinStreams(reply: Reply): void {
  const { chunks } = reply;
  if (!chunks) return;
  reply.chunks = (['stdout', 'stderr'] as const)
    .map((stream) => ({
      stream,
      bytes: Buffer.concat(chunks.flatMap((chunk) => (chunk.stream === stream ? chunk.bytes : []))),
    }))
    .filter(({ bytes }) => bytes.length > 0);
}
