import { readFileSync } from 'node:fs';
import { type BuildOptions, buildSync } from 'esbuild';
import { VOCABULARY_FILE } from '../../src/reply/vocabulary.js';
import { THREAD_PROGRAM } from '../../src/second-thread.js';
import { writePacks } from './packs.js';

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  legalComments: 'none',
  // jsonc-parser's `main` is a UMD file whose imports a bundler cannot follow.
  mainFields: ['module', 'main'],
};

/** Returns the paths of the files that went into the bundles. */
export function bundleCli(): Promise<string[]> {
  buildSync({
    ...COMMON,
    entryPoints: ['src/cli/loader.ts'],
    outfile: 'dist/loader.cjs',
    format: 'cjs',
    minify: true,
  });
  buildSync({
    ...COMMON,
    entryPoints: ['src/cli/second-thread.ts'],
    outfile: THREAD_PROGRAM,
    format: 'cjs',
    minify: true,
    banner: { js: "'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;" },
    define: { 'import.meta.url': 'bundleUrl' },
  });
  return writePacks(COMMON);
}

export function bundleLibrary(): void {
  buildSync({
    ...COMMON,
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    // Its packages are inside it, because some of them break a host's bundler. They require only Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(process.execPath);",
    },
    define: {
      EMBEDDED_FILES: JSON.stringify({ [VOCABULARY_FILE]: readFileSync(VOCABULARY_FILE, 'base64') }),
    },
  });
}
