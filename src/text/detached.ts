/** A copy that does not keep the whole text that it was cut from in memory. */
export function detached(text: string): string {
  // V8 copies a joined string's parts when it is first cut.
  return ` ${text}`.slice(1);
}
