/** FNV-1a. */
export function hashOf(latin1: string, start = 0, end = latin1.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ latin1.charCodeAt(at), 0x01000193);
  return hash;
}
