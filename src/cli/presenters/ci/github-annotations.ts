import { isAbsolute, relative, resolve } from 'node:path';
import { readsAsError } from '../../../failures/general/signals.js';
import { parseLocation } from '../../../failures/location.js';
import type { Part } from '../../../reply/parts.js';

/** GitHub shows ten errors for a step. */
const MAX_ANNOTATIONS = 10;
const MAX_MESSAGE_LENGTH = 1000;
/** How far below its message a stack or a source excerpt may name the place. */
const REACH_LINES = 12;
const DEPENDENCY = /(?:^|\/)(?:node_modules|site-packages|vendor|\.cargo)\/|^node:/;

export interface Workspace {
  /** Where the command ran. */
  cwd: string;
  /** GitHub takes paths from here. */
  root: string;
}

/** `::error` commands for the failures in an excerpt that name a place in the repository. */
export function annotations(parts: Part[], workspace: Workspace, isKnownFailure: boolean): string[] {
  const byPlace = new Map<string, string>();
  let firstError: string | undefined;
  for (const part of parts) {
    const lines = part.kind === 'lines' ? part.lines : [];
    let pending: { message: string; at: number } | undefined;
    for (const [at, text] of lines.entries()) {
      if (readsAsError(text)) {
        const joins = pending && at - pending.at === 1;
        pending = { message: joins ? `${pending?.message}\n${text.trim()}` : text.trim(), at };
        firstError ??= text.trim();
      }
      const place = placeIn(text, workspace);
      if (!place || !pending || at - pending.at > REACH_LINES) continue;
      if (!byPlace.has(place)) byPlace.set(place, pending.message);
      pending = undefined;
    }
  }
  if (byPlace.size === 0 && firstError && isKnownFailure) return [`::error::${escapeMessage(firstError)}`];
  return [...byPlace]
    .slice(0, MAX_ANNOTATIONS)
    .map(([place, message]) => `::error ${place}::${escapeMessage(message)}`);
}

function placeIn(text: string, { cwd, root }: Workspace): string | undefined {
  const location = parseLocation(text);
  if (!location) return undefined;
  const file = relative(root, resolve(cwd, location.file));
  if (file.startsWith('..') || isAbsolute(file) || DEPENDENCY.test(file)) return undefined;
  const escapedFile = escapeMessage(file).replaceAll(':', '%3A').replaceAll(',', '%2C');
  return `file=${escapedFile},line=${location.line}${location.column ? `,col=${location.column}` : ''}`;
}

function escapeMessage(text: string): string {
  return text
    .slice(0, MAX_MESSAGE_LENGTH)
    .replaceAll('%', '%25')
    .replaceAll('\r', '%0D')
    .replaceAll('\n', '%0A')
    .replaceAll('##[', '# #[');
}
