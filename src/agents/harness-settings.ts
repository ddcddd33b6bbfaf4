import { readFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { bestEffort } from '../errors.js';
import { valueAt } from './json.js';

/** A harness's setting, from the first of its files that has it. */
export function readHarnessSetting(files: string[], ...path: string[]): unknown {
  return files
    .map((file) =>
      valueAt(
        bestEffort(() => parse(readFileSync(file, 'utf8'))),
        ...path,
      ),
    )
    .find((value) => value !== undefined);
}
