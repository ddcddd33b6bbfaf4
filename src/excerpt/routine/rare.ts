import type { Shape, Shapes } from '../../text/shapes/shapes.js';

/** First the lines that are nearly alone, and then those that are a small share of the output. */
const LONE_COUNT = 3;
const RARE_SHARE = 0.02;
/** Lines with one first word are free text, such as the names of tests, if more of them than this are new. */
const FREE_TEXT_SHARE = 0.04;
const MIN_FREE_TEXT_SHAPES = 10;
/** New shapes that are closer than this many lines belong to one passage. */
const PASSAGE_GAP = 12;
const MAX_PASSAGE_SHAPES = 12;
/** A passage stands out if it has this many routine lines round it for each of its shapes. */
const ROUTINE_PER_SHAPE = 30;
const MAX_RARE_SHAPES = 40;

/** In a log with more lone shapes than this, such as a CI job's, something new happens all the time. */
const FEW_LONE_SHAPES = 40;
/** There, a line needs far more calm, and must interrupt a stretch of common lines. */
const VARIED = { routinePerShape: 400, maxShapes: 5, neighbours: 15, commonCount: 20, maxUnusual: 4 };

/** The shapes that are rare and come amid routine, those with the most routine round them first. */
export function rareShapes(shapes: Shapes): Shape[] {
  const { all, lines } = shapes;
  const isVaried = hasManyLoneShapes(shapes);
  const needed = isVaried ? VARIED.routinePerShape : ROUTINE_PER_SHAPE;
  const found = [LONE_COUNT, lines * RARE_SHARE].flatMap((maxCount) =>
    amidRoutine(withoutFreeText(all, maxCount), lines, needed),
  );
  const rare = [...new Set(found)].slice(0, MAX_RARE_SHAPES);
  return isVaried
    ? rare.filter((shape) => interruptsRoutine(shapes, shape)).slice(0, VARIED.maxShapes)
    : rare;
}

export function hasManyLoneShapes({ all }: Shapes): boolean {
  return withoutFreeText(all, LONE_COUNT).length > FEW_LONE_SHAPES;
}

function interruptsRoutine(shapes: Shapes, { first }: Shape): boolean {
  return [-1, 1].every((step) => {
    const side = Array.from({ length: VARIED.neighbours }, (_, at) => shapes.of(first + step * (at + 1)));
    const unusual = side.filter((shape) => shape && shape.count < VARIED.commonCount);
    return unusual.length <= VARIED.maxUnusual;
  });
}

/** The shapes of at most `maxCount` lines, but for those whose like is always turning up: `✓ …`, or indented headings. */
function withoutFreeText(all: Shape[], maxCount: number): Shape[] {
  const isRare = ({ count }: Shape) => count <= maxCount;
  const sift = (shapes: Shape[], groupOf: (shape: Shape) => number | undefined) => {
    const groups = new Map<number | undefined, { lines: number; rareShapes: number }>();
    for (const shape of shapes) {
      const group = groups.get(groupOf(shape)) ?? { lines: 0, rareShapes: 0 };
      group.lines += shape.count;
      if (isRare(shape)) group.rareShapes++;
      groups.set(groupOf(shape), group);
    }
    groups.delete(undefined);
    return shapes.filter((shape) => {
      const { lines = 0, rareShapes = 0 } = groups.get(groupOf(shape)) ?? {};
      return rareShapes < MIN_FREE_TEXT_SHAPES || rareShapes <= lines * FREE_TEXT_SHARE;
    });
  };
  const byOpening = sift(all, ({ opening }) => opening);
  return sift(byOpening, ({ isIndented }) => (isIndented ? 1 : undefined)).filter(isRare);
}

function amidRoutine(shapes: Shape[], lineCount: number, routinePerShape: number): Shape[] {
  const passages: { shapes: Shape[]; first: number; last: number }[] = [];
  for (const shape of shapes) {
    const passage = passages.at(-1);
    if (passage && shape.first - passage.last <= PASSAGE_GAP) {
      passage.shapes.push(shape);
      passage.last = shape.first;
    } else passages.push({ shapes: [shape], first: shape.first, last: shape.first });
  }
  return passages
    .map(({ shapes, first, last }, at) => {
      const before = first - (passages[at - 1]?.last ?? 0);
      const after = (passages[at + 1]?.first ?? lineCount) - last;
      return { shapes, calm: (before + after) / shapes.length };
    })
    .filter(({ shapes, calm }) => shapes.length <= MAX_PASSAGE_SHAPES && calm >= routinePerShape)
    .sort((a, b) => b.calm - a.calm)
    .flatMap(({ shapes }) => shapes);
}
