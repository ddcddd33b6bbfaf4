// Loads the CLI. The build cuts it into chunks, and packs those that are used together into one file (see
// scripts/build/packs.ts). A pack is read when one of its chunks is first needed, with V8's code cache, which spares
// every start the parsing and compiling.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { bestEffort } from '../errors.js';

/** What a chunk has in place of `import` and `import.meta`. */
interface Host {
  chunk(pack: string, position: number): unknown;
  readonly url: string;
  /** The package's folder. */
  readonly root: string;
}

type Chunk = (host: Host, require: NodeJS.Require) => unknown;

/** Until main.ts has loaded, nothing has changed V8's flags. */
let main: typeof import('./main.js') = { withUsualFlags: (useCache) => useCache() };

export function loadCli(distFolder: string, requireFromBin: NodeJS.Require): void {
  const packs = new Map<string, { chunks: Chunk[]; exports: unknown[] }>();
  const host: Host = {
    chunk(name, position) {
      const pack = packs.get(name) ?? { chunks: compile(`${distFolder}/cli`, name), exports: [] };
      packs.set(name, pack);
      pack.exports[position] ??= (pack.chunks[position] as Chunk)(host, requireFromBin);
      return pack.exports[position];
    },
    root: dirname(distFolder),
    get url() {
      return requireFromBin('node:url').pathToFileURL(`${distFolder}/loader.cjs`).href;
    },
  };
  main = host.chunk('run', 0) as typeof main;
}

function compile(folder: string, pack: string): Chunk[] {
  const filename = `${folder}/${pack}.js`;
  // V8 refuses a cache from another version, so each Node has its own.
  const cachePath = `${folder}/${pack}-${process.version}-${process.arch}.cache`;
  const cachedData = bestEffort(() => readCache(cachePath));
  const script = main.withUsualFlags(
    () => new Script(readFileSync(filename, 'utf8'), { filename, cachedData }),
  );
  // The build sets the variable, to add each command's functions to the cache.
  if (!cachedData || process.env.SPILL_EXTEND_CODE_CACHE) {
    process.setMaxListeners(0).on('exit', () => bestEffort(() => saveCache(script, cachePath, folder)));
  }
  return script.runInThisContext();
}

/** V8 crashes on a damaged cache. The file holds it twice, because comparing is quicker than loading a checksum. */
function readCache(cachePath: string): Buffer | undefined {
  const twice = readFileSync(cachePath);
  const cache = twice.subarray(0, twice.length >> 1);
  return cache.length > 0 && cache.equals(twice.subarray(cache.length)) ? cache : undefined;
}

function saveCache(script: Script, cachePath: string, folder: string): void {
  accessSync(folder, constants.W_OK);
  const partPath = `${cachePath}.${process.pid}`;
  const cache = main.withUsualFlags(() => script.createCachedData());
  writeFileSync(partPath, Buffer.concat([cache, cache]), { mode: 0o644 });
  renameSync(partPath, cachePath);
}
