import type { Reply } from '../../../capture/reply.js';
import { bestEffort } from '../../../errors.js';
import { findingsOf, publicFailure } from '../../../excerpt/findings.js';
import { succeeded } from '../../../outcome.js';
import { outgoingFilter } from '../../../reply/outgoing.js';
import type { Settings } from '../../../settings/settings.js';
import { openRef } from '../../../store/stored-output.js';
import { unmasked } from '../../../text/source.js';
import { type TextFilter, View } from '../../../text/view.js';
import { maskerOf, secretsAt } from '../../../trust/secrets/secrets.js';
import { annotationsOf } from './github-annotations.js';
import { appendPathOutput, appendSummary } from './github-files.js';
import { isMatched } from './problem-matchers.js';
import { publishLog } from './published-log.js';
import { type Annotation, annotationCommand } from './workflow-commands.js';
import { Workspace } from './workspace.js';

export interface Step {
  reply: Reply;
  settings: Settings;
  /** The annotations that the tool printed itself. */
  own: Annotation[];
  /** How much of the output is in the step's log. */
  printed: 'all' | 'excerpt' | 'none';
}

/** Writes the step's summary and output, and gives the commands for its annotations. */
export function reportStep({ reply, settings, own, printed }: Step): string {
  const { env, cwd } = settings;
  const { path, parts } = reply;
  const stored = reply.spilled && path ? bestEffort(() => openRef(path, settings)) : undefined;
  try {
    // Output that fitted, and a tool's own annotations, have come through no masked view.
    const mask = maskerOf(
      env,
      stored && secretsAt(unmasked(stored.view.source), stored.record.secrets ?? []),
    );
    // With no file, the text that was shown is all there is.
    const shown = reply.spilled
      ? parts.flatMap((part) => (part.kind === 'lines' ? part.lines : '')).join('\n')
      : reply.text;
    const view = (stored?.view ?? View.of(mask(shown))).through(outgoingFilter(reply));
    const found = succeeded(reply) ? [] : findingsOf(view, reply).failures;
    // Without a status, an error line alone does not show that anything failed.
    const failures = found.filter(({ format }) => format || reply.exitCode !== null);
    const isInExcerpt = (line: number) =>
      !stored || parts.some(({ kind, first, last }) => kind === 'lines' && first <= line && line <= last);
    const isInLog = (line: number) => printed === 'all' || (printed === 'excerpt' && isInExcerpt(line));

    const summaryPath = reply.spilled && reply.sensitivity !== 'secret' ? env.GITHUB_STEP_SUMMARY : undefined;
    if (summaryPath)
      bestEffort(() =>
        appendSummary(
          summaryPath,
          reply,
          failures.map((failure) => publicFailure(failure, view)),
        ),
      );
    const outputsPath = env.GITHUB_OUTPUT;
    if (outputsPath && stored)
      bestEffort(() => appendPathOutput(outputsPath, publishLog(stored.saved.path, settings)));
    const workspace = new Workspace(env.GITHUB_WORKSPACE || cwd, cwd);
    return annotationsOf({
      view,
      failures,
      own: own.map((annotation) => maskedAnnotation(annotation, mask)),
      workspace,
      isMatched: (line) => isMatched(line, view, isInLog, env),
    })
      .map(annotationCommand)
      .join('');
  } finally {
    stored?.close();
  }
}

function maskedAnnotation({ level, properties, message }: Annotation, mask: TextFilter): Annotation {
  const masked = Object.entries(properties).map(([key, value]) => [key, mask(String(value))]);
  return { level, properties: Object.fromEntries(masked), message: mask(message) };
}
