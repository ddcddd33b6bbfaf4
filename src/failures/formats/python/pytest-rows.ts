import type { ReportedFailure } from '../format.js';

/** A line that names a failed test by its node id: `tests/test_a.py::TestB::test_c[1]`. */
export interface Row {
  at: number;
  isError: boolean;
  id: string;
  message?: string;
}

// pytest 9 reports `SUBFAILED(i=1) id`, and a plugin may add the duration.
const SUMMARY =
  /^(FAILED|ERROR|SUBFAIL(?:ED)?(?:[([].*?[)\]])?) (?:\[[\d.]+s\] )?(\S+\.\w+(?:::.+| - .*)?|\S+\/\S+(?: - .*)?)$/;
/** With `-v`: `id FAILED [ 10%]`, or under xdist `[gw0] [ 10%] FAILED id`. */
const VERBOSE = /^(\S+::.+?) (?:<- \S+ )?(FAILED|ERROR)(?: +\[[ \d/%]+\])?$/;
const DISTRIBUTED = /^\[gw\d+\] (?:\[[ \d/%]+\] )?(FAILED|ERROR) (\S.*)$/;

export function summaryRow(text: string, at: number): Row | undefined {
  const [, status, rest] = SUMMARY.exec(text) ?? [];
  if (!rest) return undefined;
  // A parameter may hold the dash too: `test_a[x - y] - assert 1 == 2`.
  const dash = rest.indexOf(' - ');
  const bracket = rest.indexOf('[');
  const idEnd = bracket >= 0 && bracket < dash ? rest.indexOf('] - ') + 1 : dash;
  const isError = status === 'ERROR';
  return idEnd > 0
    ? { at, isError, id: rest.slice(0, idEnd), message: rest.slice(idEnd + 3) }
    : { at, isError, id: rest };
}

export function verboseRow(text: string, at: number): Row | undefined {
  if (!text.includes('FAILED') && !text.includes('ERROR')) return undefined;
  const [, status, id] = DISTRIBUTED.exec(text) ?? [];
  if (id) return { at, isError: status === 'ERROR', id };
  const [, ownId, ownStatus] = VERBOSE.exec(text) ?? [];
  return ownId ? { at, isError: ownStatus === 'ERROR', id: ownId } : undefined;
}

/** How the heading of a traceback spells an id: `TestB.test_c[1]`, or a file's path. */
export function titleOf(id: string): string {
  const [path, ...rest] = id.split('::');
  return rest.length === 0 ? (path as string) : rest.join('.');
}

/** A failure that has no traceback. pytest cuts its message to the terminal's width: `Attribu...`. */
export function failureOfRow({ at, id, message }: Row): ReportedFailure {
  const isCut = message?.endsWith('...');
  return {
    name: id,
    message,
    file: id.split('::')[0],
    kindKey: isCut ? (/^[\w.]+:|^assert /.exec(message as string)?.[0] ?? '') : undefined,
    first: at,
    last: at,
    evidence: { name: at, message: message === undefined ? undefined : at, details: [] },
  };
}

export const keyOf = ({ isError, id }: Pick<Row, 'isError' | 'id'>) => `${isError} ${id}`;
