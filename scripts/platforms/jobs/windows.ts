import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { type Jobs, LONG_LOG, node, SPILL } from './workshop.js';

export const WINDOWS_JOBS: Jobs = {
  async 'a builtin of cmd.exe runs without -c'(shop) {
    assert.match((await shop.spill(['--', 'echo', 'hi'])).stdout, /hi/);
  },

  async '-c uses Git Bash’s SHELL'(shop) {
    // Node stands in for bash: its own -c checks a file's syntax, and names the file if there is none.
    const SHELL = shop.path('bash.exe');
    copyFileSync(process.execPath, SHELL);
    assert.match(
      (await shop.spill(['-c', 'a-line'], { env: { SHELL } })).stderr,
      /Cannot find module.*a-line/,
    );
  },

  async 'Ctrl-C leaves the command time to clean up'(shop) {
    // The console would tell the command too, so spill has nothing to pass on.
    const ctrlC = `const timer = setInterval(() => {
      if (require('fs').existsSync('ready')) { clearInterval(timer); process.emit('SIGINT'); }
    }, 50);`;
    const script = 'fs.writeFileSync("ready", ""); setTimeout(() => console.log("cleaned up"), 2000)';
    const args = ['--require', shop.write('ctrl-c.cjs', ctrlC), SPILL, '--', ...node(script)];
    assert.deepEqual(await shop.run(process.execPath, args), {
      status: 0,
      stdout: 'cleaned up\n',
      stderr: '',
    });
  },

  async 'a folder has one session, however it is spelled'(shop) {
    const sessionIn = async (cwd: string) =>
      JSON.parse((await shop.spill(['--json', '--', ...node('0')], { cwd })).stdout).session;
    const [drive, rest] = [shop.folder.slice(0, 1), shop.folder.slice(1)];
    assert.equal(await sessionIn(drive.toLowerCase() + rest), await sessionIn(drive.toUpperCase() + rest));
  },

  async 'an id that is no file name is refused before anything runs'(shop) {
    for (const id of ['a*b', 'a:b'])
      assert.equal((await shop.spill(['--call', id, '--', ...node(LONG_LOG)])).status, 125, id);
  },

  async 'annotations have forward slashes, and leave out node_modules'(shop) {
    const errors = ['node_modules\\lib\\index.ts', 'src\\cart.ts'].map((file) => {
      shop.write(file, '');
      return `${file}(3,7): error TS2322: Type 'string' is not assignable to type 'number'.`;
    });
    const script = shop.write(
      'tsc.cjs',
      `${LONG_LOG} console.log(${JSON.stringify(errors.join('\n'))}); process.exitCode = 2`,
    );
    const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: shop.folder };
    const { stdout } = await shop.spill(['--', process.execPath, script], { env });
    assert.deepEqual(stdout.match(/(?<=^::error .*file=)[^,]+/gm), ['src/cart.ts']);
  },
};
