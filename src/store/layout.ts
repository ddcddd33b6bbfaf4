/** Names inside `<root>/<session>/`. An output is `<call>.<extension>`; the rest hangs off that name. */
export const DEFAULT_EXTENSION = 'txt';
export const PART_SUFFIX = '.part';
export const SIDECAR_SUFFIX = '.meta.json';
/** An empty file that says that a reader has been shown a running output. */
export const SEEN_SUFFIX = '.spill-seen';
/** A copy with the secrets masked, for publishing. */
export const MASKED_SUFFIX = '.spill-masked.log';
export const JOURNAL_NAME = '.spill-journal';
export const OLD_JOURNAL_NAME = '.spill-journal.old';

/** Names inside `<root>/`. */
export const LEDGER_NAME = '.spill-ledger';
export const SWEPT_LOG_NAME = '.spill-swept';

/** Every name that can hang off an output's, in the order in which they are removed. */
export const OUTPUT_SUFFIXES = [
  '',
  PART_SUFFIX,
  SEEN_SUFFIX,
  MASKED_SUFFIX,
  SIDECAR_SUFFIX + PART_SUFFIX,
  SIDECAR_SUFFIX,
];

/** The output that a name in a session's folder belongs to: `a.txt` for `a.txt.part` or `a.txt.meta.json`. */
export function outputFileOf(name: string): string {
  const withoutSuffix = (text: string, suffix: string) =>
    text.endsWith(suffix) ? text.slice(0, -suffix.length) : text;
  return [PART_SUFFIX, SIDECAR_SUFFIX, SEEN_SUFFIX, MASKED_SUFFIX].reduce(withoutSuffix, name);
}

export function callOf(file: string): string {
  return file.replace(/\.[^.]*$/, '');
}

/** The call id, with the extension unless that is the default. */
export function idOf(file: string): string {
  return file.endsWith(`.${DEFAULT_EXTENSION}`) ? callOf(file) : file;
}
