import type { Reply } from '../../../capture/reply.js';
import { bestEffort } from '../../../errors.js';
import { describeOutcome, succeeded } from '../../../outcome.js';
import type { ReplyLine } from '../../../reply/frame.js';
import { type Palette, PLAIN } from '../../../reply/palette.js';
import { resolveSettings } from '../../../settings/settings.js';
import { openRef } from '../../../store/stored-output.js';
import { noteLine, pluralize } from '../../../text/format.js';
import { bytesOmittedMarker, lastFrame } from '../../../text/long-line.js';
import { readBytes } from '../../../text/source.js';
import type { View } from '../../../text/view.js';
import { isTrusted } from '../../../trust/provenance.js';
import { isAgent } from '../../audience.js';
import { stdoutPalette } from '../../colour.js';
import { isTerminal, STDOUT } from '../../print.js';
import { LogColours } from './log-colours.js';

const MAX_COLOURED_LINE_BYTES = 16 * 1024;

/** For a person at a terminal: in colour, and ending with the status, since the first line scrolls away. */
export async function paintExcerpt(reply: Reply): Promise<string> {
  if (!reply.layout || !isTerminal(STDOUT) || isAgent()) return reply.text;
  const palette = await stdoutPalette();
  const status =
    reply.exitCode === null ? palette.pending : succeeded(reply) ? palette.success : palette.failure;
  // Untrusted text could pass for spill's own, or hide, in the right colours.
  const path = palette !== PLAIN && isTrusted(reply) && reply.path;
  const output = path ? bestEffort(() => openRef(path, resolveSettings())) : undefined;
  try {
    const paint = linePainter(reply, palette, output?.view);
    const [header, ...rest] = reply.layout;
    return `${[status(header?.text ?? ''), ...rest.map(paint), status(closingLine(reply))].join('\n')}\n`;
  } finally {
    output?.close();
  }
}

function linePainter(
  { failures }: Reply,
  palette: Palette,
  view: View | undefined,
): (line: ReplyLine) => string {
  const failureStarts = new Set(failures?.map(({ first }) => first));
  const colours = new LogColours();
  return ({ role, text, line, omittedBytes = [] }) => {
    if (role !== 'output' || line === undefined) {
      colours.forget();
      return role === 'own' || role === 'marker' ? palette.frame(text) : text;
    }
    const coloured = view ? colours.paint(rawLine(view, line), text) : text;
    if (failureStarts.has(line)) return palette.match(text);
    return omittedBytes
      .map(bytesOmittedMarker)
      .reduce((soFar, marker) => soFar.replace(marker, () => palette.frame(marker)), coloured);
  };
}

function rawLine(view: View, line: number): string {
  const { start, end } = lastFrame(view.source, view.span(line));
  return end - start > MAX_COLOURED_LINE_BYTES ? '' : readBytes(view.source, start, end).toString();
}

function closingLine(reply: Reply): string {
  const count = reply.failureCount ? `: ${pluralize(reply.failureCount, 'failure')}` : '';
  return noteLine(`${describeOutcome(reply)}${count}.${reply.call ? ` Saved as ${reply.call}.` : ''}`);
}
