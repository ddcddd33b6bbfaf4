import { fstatSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bestEffort } from '../../errors.js';
import { openForReading, withFile } from '../../store/private-files.js';
import { readRange } from '../hook/file-chunks.js';
import { integerAt, textAt, valueAt } from '../json.js';

/** What Codex's transcript has of a command, and its hook payload lacks. */
export interface Execution {
  exitCode: number | undefined;
  output: string | undefined;
  cwd: string | undefined;
}

/** The entry is among the last, so a long transcript is never read whole. */
const TAIL_BYTES = [256 * 1024, 16 * 1024 * 1024];

/** The format is Codex's own and may change, so any surprise gives undefined. */
export function findExecution(transcriptPath: string, toolUseId: string): Execution | undefined {
  for (const tailBytes of TAIL_BYTES) {
    const item = bestEffort(() => findItem(readTail(transcriptPath, tailBytes), toolUseId));
    if (!item) continue;
    return {
      exitCode: integerAt(item, 'exit_code'),
      output: textAt(item, 'aggregated_output'),
      cwd: bestEffort(() => fileURLToPath(textAt(item, 'cwd') ?? '')),
    };
  }
  return undefined;
}

function readTail(path: string, tailBytes: number): string {
  return withFile(openForReading(path), (fd) => {
    const { size } = fstatSync(fd);
    return readRange(fd, Math.max(0, size - tailBytes), size).toString();
  });
}

function findItem(jsonLines: string, id: string): unknown {
  return jsonLines
    .split('\n')
    .filter((line) => line.includes(JSON.stringify(id)))
    .map((line) =>
      valueAt(
        bestEffort(() => JSON.parse(line)),
        'payload',
        'item',
      ),
    )
    .findLast((item) => textAt(item, 'type') === 'CommandExecution' && textAt(item, 'id') === id);
}
