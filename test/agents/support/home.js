import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';

export const SETTINGS = {
  claude: '.claude/settings.json',
  gemini: '.gemini/settings.json',
  codex: '.codex/config.toml',
  opencode: '.config/opencode/plugins/spill.js',
  copilot: '.copilot/hooks/spill.json',
  pi: '.pi/agent/extensions/spill.js',
};
export const LAUNCHER = '.local/share/spill/spill';
export const CLAUDE_SHELL = '.local/share/spill/claude/bin/bash';
export const CODEX_START_UP = '.local/share/spill/codex/.zshenv';

export function writeHome(box, name, content) {
  const path = join(box.home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function readHome(box, name) {
  const path = join(box.home, name);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

/** Runs spill, expects success, and gives what it printed. */
export async function succeed(box, ...args) {
  const { exitCode, stdout, stderr } = await box.spill(args);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  return stdout;
}

/** Changes a path in the launcher, as if spill or Node had been moved since the install. */
export function moveAway(box, variable) {
  writeHome(
    box,
    LAUNCHER,
    readHome(box, LAUNCHER).replace(new RegExp(`^${variable}=.*`, 'm'), `${variable}=/gone`),
  );
}

/** A PATH with the few tools that tests use, and no spill even if this machine has one installed. */
export function pathWithoutSpill(box) {
  const folder = join(box.top, 'tools');
  mkdirSync(folder);
  for (const tool of ['sh', 'bash', 'seq', 'cat']) {
    const found = box.env.PATH.split(':')
      .map((entry) => join(entry, tool))
      .find(existsSync);
    symlinkSync(found, join(folder, tool));
  }
  return folder;
}
