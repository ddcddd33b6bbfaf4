import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** One line of a corpus's `cases.jsonl`. Logs are gzipped, and their paths are relative to the corpus. */
export interface Case {
  log: string;
  project?: string;
  /** The tool that wrote it. */
  runner?: string;
  /** How many tests or errors failed, and the counts that are right to give for that. */
  failing_total?: number;
  right_counts?: number[];
  /** A passing log of the same job. */
  passing?: string;
  /** For each line that explains the failure, the spellings that count as showing it. */
  evidence: string[][];
}

export function readCases(corpus: string): Case[] {
  const lines = readFileSync(join(corpus, 'cases.jsonl'), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export function readLog(corpus: string, path: string): Buffer {
  return gunzipSync(readFileSync(join(corpus, path)));
}

/** Every third project is kept out of tuning. Unless its case says, a log is named for its project, then a number. */
export function heldOutCases(cases: Case[]): Set<Case> {
  const projectOf = ({ project, log }: Case) => project ?? log.replace(/[-_]\d+\.log\.gz$/, '');
  const projects = [...new Set(cases.map(projectOf))].sort();
  return new Set(cases.filter((testCase) => projects.indexOf(projectOf(testCase)) % 3 === 2));
}
