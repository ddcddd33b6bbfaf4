import { cpSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder, PROJECT, sandbox } from '../support/sandbox.js';

const FIXTURE = join(PROJECT, 'test/fixtures/store-0.1/root');
const BODIES = {
  'shop/finished': 'shop/finished.txt',
  'shop/untrusted': 'shop/untrusted.txt',
  'shop/interrupted': 'shop/interrupted.txt.part',
  'agent-run/call_1.json': 'agent-run/call_1.json',
};

/** A sandbox whose store is a copy of the one that release 0.1.0 wrote. */
function releasedStore() {
  const box = sandbox({ SPILL_SESSION: 'shop' });
  cpSync(FIXTURE, box.store, { recursive: true });
  // The interrupted run's owner was on another host, so it is dead once its sidecar has been still for a while.
  const anHourAgo = new Date(Date.now() - 3_600_000);
  for (const file of box.storeFiles()) utimesSync(join(box.store, file), anHourAgo, anHourAgo);
  const json = async (...args) => JSON.parse((await box.spill([...args, '--json'])).stdout);
  return { ...box, json };
}

test('lists every output with its record', async () => {
  const { outputs } = await releasedStore().json('list', '--all');

  expect(Object.fromEntries(outputs.map((output) => [output.call, output]))).toMatchObject({
    finished: { state: 'exited', exitCode: 3, durationMs: 34, bytes: 132_925, lines: 24_001 },
    untrusted: { exitCode: 0, producerTrustClass: 'web-search', imperativePatternsPresent: true },
    interrupted: { state: 'interrupted', command: 'echo step1; printf step2; exec sleep 4' },
    call_1: { session: 'agent-run', state: 'unknown', producerTrustClass: 'mcp-derived' },
  });
  expect(outputs).toHaveLength(4);
});

test('gives back every byte', async () => {
  const { spill } = releasedStore();

  for (const [ref, file] of Object.entries(BODIES))
    expect((await spill(['read', ref, '--raw'])).stdoutBytes.equals(readFileSync(join(FIXTURE, file)))).toBe(
      true,
    );
});

test('excerpts, pages and searches a finished output by its stored line index', async () => {
  const { spill, json } = releasedStore();

  const [shown, page, found] = await Promise.all([
    spill(['show', 'finished']),
    json('read', 'finished', '--offset', '23696', '--limit', '3'),
    spill(['grep', 'error: no', 'finished']),
  ]);

  expect(shown.stdout).toMatch(/exit 3[\s\S]*error: no such table/);
  expect(page).toMatchObject({ totalLines: 24_001, lines: ['23696', '23697', '23698'] });
  expect(found.stdout).toMatch(/24001.error: no such table/);
});

test('keeps untrusted outputs in their envelopes, with what the scan found', async () => {
  const { spill, json } = releasedStore();

  const [untrusted, written, record] = await Promise.all([
    spill(['read', 'untrusted']),
    spill(['read', 'call_1']),
    json('read', 'call_1'),
  ]);

  expect(untrusted.stdout).toMatch(/at line 2 \(overrides instructions\)[\s\S]*trust="web-search"/);
  expect(written.stdout).toMatch(/trust="mcp-derived"[\s\S]*"Zoë"/);
  expect(record).toMatchObject({ source: { kind: 'mcp', server: 'crm' }, sensitivity: 'internal' });
});

test('takes the latest run from the journal, and changes nothing by reading', async () => {
  const box = releasedStore();

  const page = await box.json('read');

  expect(page).toMatchObject({ call: 'interrupted', state: 'interrupted', lines: ['step1', 'step2'] });
  expect(box.storeFiles()).toEqual(filesUnder(FIXTURE));
});

test('sweeps all of it', async () => {
  const box = releasedStore();

  await box.spill(['sweep', '--older-than', '1m']);

  expect(box.storeFiles().filter((file) => file.includes('/'))).toEqual([]);
});
