import type { TextFilter } from '../text/view.js';
import { isTrusted, type Provenance } from '../trust/provenance.js';
import { maskText } from '../trust/secrets/secrets.js';

const MAX_MARKER_BRACKETS = 64;
const INVISIBLE = '[\\u00ad\\u200b-\\u200f\\u2060-\\u2064\\ufeff]{0,4}';
const MARKER_NAME = [...'untrusted'].join(INVISIBLE);
// Both the brackets and the name are changed, so no cut or join of defused text gives a marker again.
const FORGED_MARKER = new RegExp(
  `(?:[<＜][<＜\\s/\\u200b-\\u200f\\u2060\\ufeff]{0,${MAX_MARKER_BRACKETS}})${MARKER_NAME}[\\W_]{0,4}content`,
  'gi',
);

/** The one filter that an output's text passes on its way into a reply, before it is measured. */
export function outgoingFilter(provenance: Provenance): TextFilter {
  return isTrusted(provenance) ? maskText : (text) => defuseMarkers(maskText(text));
}

function defuseMarkers(text: string): string {
  return text.replace(
    FORGED_MARKER,
    (marker) => `[defused ${marker.includes('/') ? 'closing' : 'opening'} marker]`,
  );
}
