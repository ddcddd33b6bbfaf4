import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { isWindows, type Jobs, LONG_LOG, node, PACKAGE, type Workshop } from './workshop.js';

const AWKWARD_WORDS = ['two words', '', 'p>q', '*', 'say "hi"', 'a&b', 'C:\\dir\\', 'é…', '--help'];

/** Runs a Node child that writes 500 KB and exits, and counts the runs that lose its last line. */
export async function countLostEndings(
  shop: Workshop,
  runs: number,
  env: NodeJS.ProcessEnv = {},
): Promise<number> {
  const script = 'console.log("x".repeat(5e5)); console.log("the end"); process.exit(1)';
  let lost = 0;
  for (let run = 0; run < runs; run++) {
    const { stdout } = await shop.spill(['--', ...node(script)], { env });
    if (!stdout.includes('\nthe end\n')) lost++;
  }
  return lost;
}

/** Times out a program that a shim started, and that would go on writing to a file for half a minute. */
export async function expectTimeoutToEndTree(shop: Workshop): Promise<void> {
  const script =
    'setInterval(() => require("fs").appendFileSync("beats", "."), 50); setTimeout(process.exit, 30000)';
  shop.addProgram('server', shop.write('server.cjs', script));
  const { status, stderr } = await shop.spill(['--timeout', isWindows ? '8s' : '3s', '--', 'server']);
  const beats = shop.read('beats');
  await sleep(1000);
  assert.equal(status, 124);
  assert.ok(beats, 'the program never started');
  assert.equal(shop.read('beats'), beats, 'the program lives on');
  assert.match(stderr, /no output for the last/);
}

export const RUNNING_JOBS: Jobs = {
  async 'small output passes through, each stream to its own, with no note'(shop) {
    const result = await shop.spill(['--', ...node('console.log("out …"); console.error("err")')]);
    assert.deepEqual(result, { status: 0, stdout: 'out …\n', stderr: 'err\n' });
  },

  async 'arguments arrive as they were given, also through a shim'(shop) {
    const script = shop.write('args.cjs', 'console.log(JSON.stringify(process.argv.slice(2)))');
    shop.addProgram('args', script);
    const direct = await shop.spill(['--', process.execPath, script, ...AWKWARD_WORDS]);
    assert.deepEqual(JSON.parse(direct.stdout), AWKWARD_WORDS);
    const shimmed = await shop.spill(['--', 'args', ...AWKWARD_WORDS]);
    assert.deepEqual(JSON.parse(shimmed.stdout), AWKWARD_WORDS);
  },

  async 'statuses are kept'(shop) {
    shop.addProgram('fail', shop.write('fail.cjs', `${LONG_LOG} process.exitCode = 7`));
    assert.equal((await shop.spill(['--', ...node('process.exit(255)')])).status, 255);
    assert.equal((await shop.spill(['--', 'fail'])).status, 7);
  },

  async 'a missing command exits 127'(shop) {
    const { status, stderr } = await shop.spill(['--', 'no-such-program']);
    assert.deepEqual([status, stderr], [127, 'spill: no-such-program: command not found\n']);
  },

  async '-c keeps quotes and the status'(shop) {
    assert.equal((await shop.spill(['-c', 'node -e "process.exit(9)"'])).status, 9);
    const line = 'echo "a b" && echo c';
    assert.equal((await shop.spill(['-c', line])).stdout, (await shop.shell(line)).stdout);
  },

  async 'standard input reaches the command, and can be excerpted'(shop) {
    shop.write('log.cjs', LONG_LOG);
    shop.write('input.txt', 'abcde');
    assert.equal(
      (await shop.shell('spill node -p "fs.readFileSync(0).toString()" < input.txt')).stdout,
      'abcde\n',
    );
    assert.match((await shop.shell('node log.cjs | spill')).stdout, /5,000 lines/);
  },

  async 'the two streams keep their order when they lead to one file'(shop) {
    const fd = openSync(shop.path('both.txt'), 'w');
    const script = 'for (let i = 0; i < 200; i++) { fs.writeSync(1, "o\\n"); fs.writeSync(2, "e\\n") }';
    await shop.spill(['--', ...node(script)], { stdio: ['ignore', fd, fd] });
    closeSync(fd);
    assert.ok(shop.read('both.txt') === 'o\ne\n'.repeat(200), 'lines changed places');
  },

  '--timeout ends the program behind a shim': expectTimeoutToEndTree,

  async 'a Node child that writes 500 KB and exits keeps its last line'(shop) {
    assert.equal(await countLostEndings(shop, isWindows ? 3 : 200), 0);
  },

  async '--tee streams everything'(shop) {
    const { stdout } = await shop.spill(['--tee', '--', ...node(LONG_LOG)]);
    assert.match(stdout, /^(?:.+\n){5000}\n\[spill: exit 0/);
  },

  async 'the library runs, reads and searches'(shop) {
    const { run, read, grep } = await import(pathToFileURL(join(PACKAGE, 'dist/index.js')).href);
    const options = { env: shop.env, cwd: shop.folder };
    const reply = await run(node(`${LONG_LOG} console.error("last"); process.exitCode = 3`), options);
    assert.deepEqual([reply.exitCode, reply.lines, reply.notes], [3, 5001, []]);
    assert.match(readFileSync(reply.path, 'utf8'), /done\nlast\n$/);
    assert.match((await read(reply.call, { ...options, offset: 2500 })).text, /Error: no db/);
    assert.match((await grep('no db', reply.call, options)).text, /2500/);
  },
};
