import { publicFailure } from '../../../excerpt/findings.js';
import { detailsOf } from '../../../failures/details.js';
import type { ExplainedFailure } from '../../../failures/failure.js';
import { oneLine } from '../../../text/format.js';
import type { View } from '../../../text/view.js';
import { MAX_ANNOTATIONS } from './tool-annotations.js';
import type { Annotation } from './workflow-commands.js';
import type { Workspace } from './workspace.js';

const DETAIL_LINES = 10;

export interface AnnotatedStep {
  view: View;
  failures: ExplainedFailure[];
  /** Those that the tool printed itself. */
  own: Annotation[];
  /** Whether a problem matcher will annotate this line of the output. */
  isMatched(line: number): boolean;
  workspace: Workspace;
}

/** The tool's own annotations, then one for each failure that neither they nor a problem matcher cover. */
export function annotationsOf({ view, failures, own, isMatched, workspace }: AnnotatedStep): Annotation[] {
  const annotations = own.map((annotation) => placed(annotation, workspace));
  const ownErrors = annotations.filter(({ level }) => level === 'error');
  let errors = ownErrors.length;
  for (const failure of commonestKindsInTurn(failures)) {
    if (errors >= MAX_ANNOTATIONS) break;
    const annotation = placed(annotate(failure, view), workspace);
    if (ownErrors.some((other) => isAboutSame(annotation, other))) continue;
    errors++;
    if (!isMatched(failure.evidence.place ?? failure.first)) annotations.push(annotation);
  }
  return annotations;
}

/** Ten of one kind would hide the rest, so past GitHub's limit each kind gets its turn. */
function commonestKindsInTurn(failures: ExplainedFailure[]): ExplainedFailure[] {
  if (failures.length <= MAX_ANNOTATIONS) return failures;
  const seen = new Map<number, number>();
  const turns = failures.map((failure) => ({
    failure,
    turn: seen.set(failure.kind, (seen.get(failure.kind) ?? 0) + 1).get(failure.kind) as number,
  }));
  return turns
    .sort((a, b) => a.turn - b.turn || a.failure.kind - b.failure.kind)
    .map(({ failure }) => failure);
}

function annotate(failure: ExplainedFailure, view: View): Annotation {
  const { name, message, file, line } = publicFailure(failure, view);
  const details = detailsOf(failure, view, DETAIL_LINES).map(({ text }) => text.trimEnd());
  const rest = details.filter((text) => !(message && text.includes(message)));
  const text = [message ?? [], rest].flat().join('\n') || name || view.text(failure.first, 400).trim();
  return {
    level: 'error',
    properties: {
      file: file ?? undefined,
      line: line ?? undefined,
      title: name === null ? undefined : oneLine(name),
    },
    message: text,
  };
}

/** An annotation keeps its place only if that is a file of the project. */
function placed({ properties, ...annotation }: Annotation, workspace: Workspace): Annotation {
  const file = properties.file === undefined ? undefined : workspace.find(String(properties.file));
  return { ...annotation, properties: file ? { ...properties, file } : { title: properties.title } };
}

function isAboutSame({ properties: ours }: Annotation, { properties: theirs }: Annotation): boolean {
  const isSamePlace =
    ours.file !== undefined && ours.file === theirs.file && String(ours.line) === String(theirs.line);
  return isSamePlace || (ours.title !== undefined && String(theirs.title).endsWith(String(ours.title)));
}
