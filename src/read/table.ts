import { describeStatus } from '../outcome.js';
import type { Palette } from '../reply/palette.js';
import { formatAge, formatCount, formatSize } from '../text/format.js';
import type { ListedOutput } from './listed-output.js';

const HEADINGS = ['ID', 'AGE', 'STATUS', 'SIZE', 'LINES'];
const RIGHT_ALIGNED = ['AGE', 'SIZE', 'LINES'];
const GAP = '  ';
const PIPED_COMMAND_LENGTH = 80;
const LEAST_COMMAND_LENGTH = 8;
/** CJK and emoji, roughly: they take two columns. */
const WIDE = /[\u2e80-\u{10ffff}]/u;

/** The heading, then a line for each output. On a terminal of `columns`, the command gives way to the rest. */
export function formatTable(outputs: ListedOutput[], palette: Palette, columns?: number): string[] {
  const rows = outputs.map(cellsOf);
  const widths = HEADINGS.map((heading, column) =>
    rows.reduce((widest, cells) => Math.max(widest, (cells[column] as string).length), heading.length),
  );
  const pad = (cells: string[]) =>
    HEADINGS.map((heading, column) =>
      (cells[column] as string)[RIGHT_ALIGNED.includes(heading) ? 'padStart' : 'padEnd'](
        widths[column] as number,
      ),
    );
  const usedColumns = pad(HEADINGS).join(GAP).length + GAP.length;
  const commandLength = columns
    ? Math.max(LEAST_COMMAND_LENGTH, columns - usedColumns)
    : PIPED_COMMAND_LENGTH;

  const lines = outputs.map((output, index) => {
    const cells = pad(rows[index] as string[]);
    const statusColumn = HEADINGS.indexOf('STATUS');
    cells[statusColumn] = statusPaint(output, palette)(cells[statusColumn] as string);
    return [...cells, output.command ? fitColumns(output.command, commandLength) : '-'].join(GAP);
  });
  return [palette.frame([...pad(HEADINGS), 'COMMAND'].join(GAP)), ...lines];
}

function fitColumns(text: string, columns: number): string {
  const characters = [...text];
  let used = 0;
  const fitting = characters.filter((character) => {
    used += WIDE.test(character) ? 2 : 1;
    return used < columns;
  });
  return used <= columns ? text : `${fitting.join('')}…`;
}

function cellsOf(output: ListedOutput): string[] {
  const { id, modifiedAtMs, state, bytes, lines } = output;
  const status = state === 'running' || state === 'unknown' ? state : describeStatus(output);
  return [id, formatAge(modifiedAtMs), status, formatSize(bytes), lines === null ? '-' : formatCount(lines)];
}

function statusPaint({ state, exitCode }: ListedOutput, palette: Palette): Palette['frame'] {
  if (state === 'unknown') return palette.frame;
  if (state === 'running') return palette.pending;
  return exitCode === 0 ? palette.success : palette.failure;
}
