/** Names inside `<root>/<session>/`. An output is `<call>.<extension>`; the rest hangs off that name. */
export const DEFAULT_EXTENSION = 'txt';
export const PART_SUFFIX = '.part';
export const SIDECAR_SUFFIX = '.meta.json';
export const JOURNAL_NAME = '.spill-journal';
export const OLD_JOURNAL_NAME = '.spill-journal.old';
