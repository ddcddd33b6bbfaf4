import { execa } from 'execa';
import { expect } from 'vitest';
import { succeed, writeHome } from '../../agents/support/home.js';
import { sandbox } from '../../support/sandbox.js';
import { HARNESSES } from './harnesses.js';
import { startMockModel } from './mock-model.js';

/**
 * A real harness with a temporary home and nothing from this machine's environment. `spill` is on its PATH
 * only if asked for, and the store is the default one.
 */
export function agent(name, { settings = {}, env: extraEnv = {}, args, spillOnPath = false } = {}) {
  const harness = HARNESSES[name];
  const box = sandbox({ SPILL_DIR: undefined, SHELL: '/bin/bash', ...extraEnv });
  Object.assign(box.env, { PWD: box.cwd, CLAUDE_CODE_TMPDIR: box.tmp });
  if (harness.settingsFile)
    writeHome(box, harness.settingsFile, JSON.stringify({ ...harness.settings, ...settings }, null, 2));
  for (const [path, content] of Object.entries(harness.homeFiles ?? {})) writeHome(box, path, content);

  if (harness.installName === 'codex')
    writeHome(box, '.codex/config.toml', `[projects."${box.cwd}"]\ntrust_level = "trusted"\n`);

  return {
    ...box,
    writeHome: (path, content) => writeHome(box, path, content),
    shellCall: harness.shellCall,
    install: (...flags) => succeed(box, 'install', harness.installName ?? name, ...flags),
    /** Has the model take the steps, and gives what it received for each: `{ text, isError }`. */
    async run(steps) {
      const model = await startMockModel(harness, steps);
      const { argv, env, homeFiles = {} } = harness.launch(model.url);
      for (const [path, content] of Object.entries(homeFiles)) writeHome(box, path, content);
      const { all } = await execa(argv[0], [...argv.slice(1), ...(args ?? harness.defaultArgs ?? [])], {
        cwd: box.cwd,
        env: { ...box.env, ...env, ...(!spillOnPath && { PATH: process.env.PATH }) },
        extendEnv: false,
        stdin: 'ignore',
        all: true,
        reject: false,
        timeout: 200_000,
      });
      expect(model.errors, JSON.stringify(model.results.at(-1))?.slice(0, 2000)).toEqual([]);
      expect(model.results, all.slice(-2000)).toHaveLength(steps.length);
      return model.results;
    },
  };
}
