type Paint = (text: string) => string;

/** How the parts of a reply look on a terminal. Colour is added last, and is not counted in the budget. */
export interface Palette {
  /** spill's own lines. */
  frame: Paint;
  lineNumber: Paint;
  match: Paint;
  success: Paint;
  failure: Paint;
  pending: Paint;
}

const asIs: Paint = (text) => text;

export const PLAIN: Palette = {
  frame: asIs,
  lineNumber: asIs,
  match: asIs,
  success: asIs,
  failure: asIs,
  pending: asIs,
};
