// The excerpt: which lines of an output are worth its reader's tokens, and the header above them.
import type { Failure } from '../failures/failure.js';
import { addCost, type Cost, lineCost } from '../reply/cost.js';
import { Frame, type ReplyLine, render } from '../reply/frame.js';
import { countShownLines, gapMarker, type Part, partLines } from '../reply/parts.js';
import type { Pointer } from '../store/pointer.js';
import { isBinary } from '../text/binary.js';
import { carriageReturnNote } from '../text/redraws.js';
import type { UnsavedMiddle, View } from '../text/view.js';
import type { Provenance } from '../trust/provenance.js';
import { type Choice, chooseLines } from './choose.js';
import { addRun, describeJobs } from './ci-run.js';
import { publicFailure, type Reports, reportsOf } from './findings.js';
import { binaryStatusLine, type HeaderFacts, header, statusLine, type Totals } from './header.js';
import { pointerPadding, withDearestId } from './header-room.js';
import { findOutline } from './outline/outline.js';
import type { Outline } from './outline/outliner.js';
import { Selection } from './selection.js';
import { restoreLineNumbers } from './unsaved-middle.js';

export interface ExcerptRequest extends Omit<Choice, 'findings'> {
  view: View;
  budgetTokens: number;
  budgetBytes?: number;
  provenance: Provenance;
  /** Absent when nothing was saved. */
  pointer?: Pointer & { call?: string };
  /** Sentences on what is unusual about this output. */
  notes: string[];
  unsavedMiddle?: UnsavedMiddle;
  /** What the tools' reports say, if they have been read already. */
  reports?: Reports;
}

export interface Excerpt {
  /** The whole reply, within the budget. */
  text: string;
  /** The same, line by line, for a presenter. */
  layout: ReplyLine[];
  bytes: number;
  lines: number;
  shownLines: number;
  omittedLines: number;
  binary: boolean;
  parts: Part[];
  notes: string[];
  /** The number of failed tests and compiler errors, or null where spill cannot vouch for it. */
  failureCount: number | null;
  /** Those that a known tool reported. */
  failures: Failure[];
  /** Present for content that has a structure, such as a diff, a listing or one JSON value. */
  outline?: Outline;
}

/** Below this, one hint is all that an excerpt of failures can afford. */
const ALL_HINTS_BUDGET_TOKENS = 1000;

export function composeExcerpt(request: ExcerptRequest): Excerpt {
  const { outcome, unsavedMiddle, pointer } = request;
  const frame = new Frame(request.budgetTokens, request.provenance, request.budgetBytes);
  const view = request.view.through(frame.outgoing);
  const binary = isBinary(view.source);
  const reports = request.reports ?? reportsOf(view, outcome);
  const facts = {
    bytes: view.source.size + (unsavedMiddle?.bytes ?? 0),
    lines: view.lineCount + (unsavedMiddle?.lines ?? 0),
    binary,
    notes: [...request.notes, (!binary && carriageReturnNote(view)) || []].flat(),
    failureCount: reports.failureCount,
    failures: reports.failures.map((failure) => publicFailure(failure, view, unsavedMiddle)),
  };
  const { bytes, lines, notes, failures } = facts;
  const jobs = request.headPercent === undefined ? reports.jobs : undefined;
  const totals = { bytes, lines, failures: countOf(facts), jobs: jobs && describeJobs(jobs) };
  const mayList = frame.budgetTokens < ALL_HINTS_BUDGET_TOKENS ? 'alone' : 'too';
  const headerFacts = { pointer, notes, listing: failures.length > 1 ? mayList : undefined } as const;
  const room = roomBelow(frame, headerFacts, totals, request);
  const excerptOf = (parts: Part[], layout: ReplyLine[]): Excerpt => {
    const shownLines = countShownLines(parts);
    return { text: render(layout), layout, ...facts, shownLines, omittedLines: lines - shownLines, parts };
  };
  if (binary) {
    const above = header({ ...headerFacts, status: binaryStatusLine(outcome, bytes) }, frame.detail);
    return excerptOf(
      [{ kind: 'gap', first: 1, last: lines }],
      frame.layOut({ above: above.slice(0, -1) }, []),
    );
  }

  const mayOutline = request.headPercent === undefined && !unsavedMiddle && failures.length === 0 && !jobs;
  const outlined = mayOutline ? findOutline(view, outcome, room) : undefined;
  const selection = new Selection(view, outlined ? addCost(room, lineCost(outlined.text), -1) : room, lines);
  const choice = { ...request, findings: () => reports, hasOutline: outlined !== undefined };
  const readFrom = jobs ? addRun(selection, jobs, request) : chooseLines(selection, choice);
  const parts = unsavedMiddle ? restoreLineNumbers(selection.parts(), unsavedMiddle) : selection.parts();
  const [cut] = parts.flatMap((part) => (part.kind === 'lines' && part.cuts) || []);
  const offset = readFrom ?? parts.find((part) => part.kind === 'gap')?.first;
  const readOn = offset ? { offset } : cut && { bytes: `${cut.start}-${cut.end - 1}` };
  const status = statusLine(outcome, {
    ...totals,
    shownLines: countShownLines(parts),
    hasCuts: cut !== undefined,
  });
  const outlineLines = outlined?.text.split('\n').map((text): ReplyLine => ({ role: 'marker', text })) ?? [];
  const above = header({ ...headerFacts, status, readOn }, frame.detail);
  const layout = frame.layOut({ above }, [...outlineLines, ...parts.flatMap(partLines)]);
  return { ...excerptOf(parts, layout), ...(outlined && { outline: outlined.outline }) };
}

function countOf({ failureCount, failures }: Pick<Excerpt, 'failureCount' | 'failures'>): Totals['failures'] {
  return failureCount
    ? { count: failureCount, kinds: new Set(failures.map(({ kind }) => kind)).size }
    : undefined;
}

/** What the header leaves for the output's lines, when every number in it is at its widest. */
function roomBelow(
  frame: Frame,
  facts: Omit<HeaderFacts, 'status'>,
  totals: Omit<Totals, 'shownLines'>,
  { outcome, pointer, unsavedMiddle }: ExcerptRequest,
): Cost {
  const { bytes, lines } = totals;
  const status = statusLine(outcome, { ...totals, lines: lines * 2, shownLines: lines });
  const widest = (notes: string[]) =>
    withDearestId(
      header({ ...facts, notes, status, readOn: { bytes: `${bytes}-${bytes}` } }, frame.detail),
      pointer?.call,
    );
  const below = unsavedMiddle ? [gapMarker({ first: lines, last: lines })] : [];
  const { left } = frame.reserve(() => ({ above: widest(facts.notes), below }));
  return pointer && frame.isRoomy
    ? addCost(left, pointerPadding(widest([]).slice(1), frame.budgetTokens), -1)
    : left;
}
