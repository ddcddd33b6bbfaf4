import type { Reply } from '../../capture/reply.js';

/** An excerpt's lines stand once, in `parts`; `text` is kept for output that has none. `spill failures` lists the failures. */
export function replyAsJson({
  chunks: _chunks,
  layout: _layout,
  failures: _failures,
  text,
  ...data
}: Reply): object {
  return data.spilled ? data : { ...data, text };
}
