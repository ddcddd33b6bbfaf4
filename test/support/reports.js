import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { FORMATS } from '../../src/failures/formats/index.js';
import { readReports } from '../../src/failures/reports.js';
import { View } from '../../src/text/view.js';

const FOLDER = new URL('../fixtures/formats/', import.meta.url);

/** Every recorded report, with what is expected of it. */
export const FIXTURES = readdirSync(FOLDER, { recursive: true })
  .filter((path) => path.endsWith('.json'))
  .sort()
  .map((path) => {
    const id = path.replaceAll('\\', '/').slice(0, -'.json'.length);
    const log = gunzipSync(readFileSync(new URL(`${id}.log.gz`, FOLDER))).toString();
    return { id, log, hides: [], ...JSON.parse(readFileSync(new URL(`${id}.json`, FOLDER))) };
  });

export const logOf = (id) => FIXTURES.find((fixture) => fixture.id === id).log;

const thrown = [];

/** The engine forgives a format that throws. A test must not. */
const WATCHED = FORMATS.map((format) => ({
  ...format,
  read(...args) {
    try {
      return format.read(...args);
    } catch (error) {
      thrown.push(error);
      throw error;
    }
  },
}));

export function findingsOf(log) {
  const findings = readReports(View.of(log), undefined, WATCHED);
  if (thrown.length > 0) throw thrown.splice(0)[0];
  return findings;
}

/** What a fixture states of a log. */
export function verdictOf(log) {
  const { failures, failureCount } = findingsOf(log);
  return {
    failureCount,
    failures: failures.map(({ name, message, file, line }) => ({ name, message, file, line })),
  };
}

export const linesOf = (log) => log.replace(/\n$/, '').split('\n');
