import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { run } from '../../src/index.js';
import { isAlive } from '../support/processes.js';
import { PROJECT, sandbox } from '../support/sandbox.js';

const LIBRARY = join(PROJECT, 'dist/index.js');

test('run() in a worker thread leaves the host’s files open', async () => {
  const box = sandbox();
  box.write(
    'host.mjs',
    `import { once } from 'node:events';
    import { openSync, writeSync } from 'node:fs';
    import { isMainThread, parentPort, Worker } from 'node:worker_threads';
    if (isMainThread) {
      const worker = new Worker(new URL(import.meta.url));
      console.log(...(await once(worker, 'message')));
      const files = Array.from({ length: 20 }, (_, index) => openSync('file' + index, 'w'));
      await worker.terminate();
      for (const fd of files) writeSync(fd, 'x');
    } else {
      const { run } = await import('${pathToFileURL(LIBRARY)}');
      parentPort.on('message', () => {});
      parentPort.postMessage((await run(['sh', '-c', 'echo one; echo two > /dev/stderr'])).text);
    }`,
  );
  expect(await box.sh('node host.mjs')).toMatchObject({ exitCode: 0, stdout: 'one\ntwo\n\n', stderr: '' });
});

test.each([
  ['esm', 'mjs'],
  ['cjs', 'cjs'],
])('a host can bundle the library as %s', async (format, extension) => {
  const box = sandbox();
  const contents = `import { run } from ${JSON.stringify(LIBRARY)};
    run(['sh', '-c', 'seq 50000; exit 3']).then((reply) => console.log(reply.exitCode, reply.lines));`;
  const outfile = join(box.cwd, `out/host.${extension}`);
  buildSync({
    stdin: { contents, resolveDir: PROJECT },
    bundle: true,
    platform: 'node',
    format,
    outfile,
    logLevel: 'error',
  });
  expect(await box.sh(`node out/host.${extension}`)).toMatchObject({ stdout: '3 50000\n', stderr: '' });
});

test.each([
  [
    'throws',
    (error) => {
      throw error;
    },
  ],
  ['rejects', (error) => Promise.reject(error)],
])('a callback that %s ends the command, and run() rejects with its error', async (_, fail) => {
  const error = new Error('host bug');
  let pid;
  const onOutput = (chunk) => {
    pid = Number(chunk);
    return fail(error);
  };
  const command = [process.execPath, '-e', 'console.log(String(process.pid)); setTimeout(() => {}, 60000)'];
  await expect(run(command, { dir: sandbox().store, onOutput })).rejects.toBe(error);
  expect(isAlive(pid)).toBe(false);
});

test('a damaged code cache is passed over and replaced', async () => {
  const box = sandbox();
  const filter = (path) => !path.includes(join('dist', 'types'));
  for (const part of ['bin', 'dist'])
    cpSync(join(PROJECT, part), join(box.cwd, part), { recursive: true, filter });
  const caches = readdirSync(join(box.cwd, 'dist'), { recursive: true })
    .filter((name) => name.endsWith('.cache'))
    .map((name) => join(box.cwd, 'dist', name));
  const damage = Buffer.alloc(64, 0x55);
  for (const path of caches) writeFileSync(path, readFileSync(path).fill(damage, 128, 128 + damage.length));

  expect(await box.sh('node bin/spill.js -- echo ok')).toMatchObject({ exitCode: 0, stdout: 'ok\n' });
  expect(caches.filter((path) => readFileSync(path).includes(damage)).length).toBeLessThan(caches.length);
});

test('a run with little output loads only its own part of the CLI', async () => {
  const box = sandbox();
  const filter = (path) => !/[\\/]cli[\\/](?!run[.-])|[\\/]types$/.test(path.slice(PROJECT.length));
  for (const part of ['bin', 'dist'])
    cpSync(join(PROJECT, part), join(box.cwd, part), { recursive: true, filter });
  expect(await box.sh('node bin/spill.js -- echo ok')).toMatchObject({ exitCode: 0, stdout: 'ok\n' });
});
