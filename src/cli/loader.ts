// Runs the bundled CLI with V8's code cache, which spares every start the parsing and compiling.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { bestEffort } from '../errors.js';

export function loadCli(distFolder: string, requireFromBin: NodeJS.Require): void {
  const bundlePath = `${distFolder}/cli.cjs`;
  // Loading a cache takes as long as it is large, so the commonest call has one without the parser and the readers.
  const use = process.argv[2] === '--' ? 'plain' : 'full';
  // V8 refuses a cache from another version, so each Node has its own.
  const cachePath = `${distFolder}/${use}-${process.version}-${process.arch}.cache`;
  const cachedData = bestEffort(() => readCache(cachePath));
  const script = new Script(readFileSync(bundlePath, 'utf8'), { filename: bundlePath, cachedData });
  // The build sets the variable, to add each command's functions to the cache.
  if (!cachedData || process.env.SPILL_EXTEND_CODE_CACHE)
    process.on('exit', () => bestEffort(() => saveCache(script, cachePath, distFolder)));
  script.runInThisContext()(requireFromBin, bundlePath);
}

/** V8 crashes on a damaged cache. The file holds it twice, because comparing is quicker than loading a checksum's module. */
function readCache(cachePath: string): Buffer | undefined {
  const twice = readFileSync(cachePath);
  const cache = twice.subarray(0, twice.length >> 1);
  return cache.length > 0 && cache.equals(twice.subarray(cache.length)) ? cache : undefined;
}

function saveCache(script: Script, cachePath: string, distFolder: string): void {
  accessSync(distFolder, constants.W_OK);
  const partPath = `${cachePath}.${process.pid}`;
  const cache = script.createCachedData();
  writeFileSync(partPath, Buffer.concat([cache, cache]), { mode: 0o644 });
  renameSync(partPath, cachePath);
}
