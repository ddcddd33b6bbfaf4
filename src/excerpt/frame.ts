import { addCost, allowanceFor, type Cost, lineCost } from '../reply/cost.js';
import type { Pointer } from '../store/pointer.js';
import { noteLine, oneLine } from '../text/format.js';
import type { Envelope } from '../trust/envelope.js';
import { pathLine, readHint } from './header.js';

export interface FrameRequest {
  budgetTokens: number;
  pointer?: Pointer;
  notes: string[];
  envelope: Envelope;
  /** The status, the hint's option and the body at their widest, before the lines are known. */
  widest: FrameContent;
}

export interface FrameContent {
  status: string;
  /** The `spill read` option that the hint suggests. */
  where?: string;
  body: string[];
}

/** Everything round an excerpt's lines. */
export interface Frame {
  /** What is left for the lines. */
  room: Cost;
  layOut(content: FrameContent): string;
}

/** A small budget gives up the hint, then the notes, to keep at least this share of itself for the output. */
const ECONOMIES = [
  { hasHint: true, noteLength: 400, minRoomShare: 0.5 },
  { hasHint: false, noteLength: 400, minRoomShare: 0.3 },
  { hasHint: false, noteLength: 60, minRoomShare: 0.2 },
];

export function chooseFrame(request: FrameRequest): Frame {
  for (const { hasHint, noteLength, minRoomShare } of ECONOMIES) {
    const frame = buildFrame(
      request,
      hasHint,
      request.notes.map((note) => oneLine(note, noteLength)),
    );
    const { tokens, bytes } = allowanceFor(request.budgetTokens * minRoomShare);
    if (frame.room.tokens >= tokens && frame.room.bytes >= bytes) return frame;
  }
  return buildFrame(request, false, []);
}

function buildFrame(
  { budgetTokens, pointer, envelope, widest }: FrameRequest,
  hasHint: boolean,
  notes: string[],
): Frame {
  const layOut = ({ status, where, body }: FrameContent): string =>
    [
      status,
      ...(pointer ? [pathLine(pointer)] : []),
      ...(pointer?.ref && hasHint && where ? [readHint(pointer, where)] : []),
      ...notes.map((note) => noteLine(envelope.defuse(note))),
      '',
      ...envelope.before,
      ...body,
      ...envelope.after,
    ].join('\n');
  return { room: addCost(allowanceFor(budgetTokens), lineCost(layOut(widest)), -1), layOut };
}
