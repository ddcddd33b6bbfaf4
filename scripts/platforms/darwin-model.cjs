// The half of the macOS model that is Node's, as a preload: the platform's name, and no /proc. See docs/platforms.md.
const fs = require('node:fs');
const Module = require('node:module');

Object.defineProperty(process, 'platform', { value: 'darwin' });

for (const name of [
  'existsSync',
  'lstatSync',
  'openSync',
  'readdirSync',
  'readFileSync',
  'readlinkSync',
  'statSync',
]) {
  const real = fs[name];
  fs[name] = (path, ...rest) => real(/^\/proc(?:\/|$)/.test(String(path)) ? '/no/proc' : path, ...rest);
}
Module.syncBuiltinESMExports();

// The machine can run only Linux's ripgrep.
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = (request, ...rest) =>
  resolveFilename(request.replace('ripgrep-darwin-', 'ripgrep-linux-'), ...rest);
