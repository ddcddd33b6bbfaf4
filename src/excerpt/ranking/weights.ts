/** Fitted to real failed builds by `npm run fit`, which rewrites the numbers in this file. */
export const WEIGHTS = {
  // A line's own alarm: less for each earlier line of its kind, and for an early line.
  repeatPenalty: 1.3,
  earlyShare: 0.7,
  halfwayLines: 60,
  // The share of alarm that reaches the next line, downwards or upwards.
  downInBlock: 0.985,
  down: 0.85,
  up: 0.88,
  upFromExit: 0.93,
  upFromEnd: 0.9,
  acrossPass: 0.7,
  // Where it starts from, besides the lines themselves.
  exit: 1.6,
  end: 0.5,
  distinct: 0.7,
  distinctPenalty: 0.15,
  // A line's worth, from the alarm that reaches it.
  overlap: 0.18,
  inBlock: 1.6,
  routinePenalty: 0.19,
  chatter: 0.8,
  passedTest: 0.3,
  passedStep: 0.4,
  cleanUp: 0.2,
  exactRepeat: 0.2,
  contrast: 1.25,
  length: 0.4,
  // What a token must be worth to be spent: this much, and a share of the best line's worth.
  minPrice: 0.003,
  priceOfBest: 0.0007,
};

export type Weights = typeof WEIGHTS;
