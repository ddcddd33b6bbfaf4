import { readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, buildSync } from 'esbuild';
import { VOCABULARY_FILE } from '../../src/reply/vocabulary.js';
import { unicodeEscape } from '../../src/text/format.js';

const COMMON: BuildOptions = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning',
  // jsonc-parser's `main` is a UMD file whose imports a bundler cannot follow.
  mainFields: ['module', 'main'],
};

const FOR_CLI = { ...COMMON, format: 'cjs', minify: true, metafile: true, legalComments: 'none' } as const;
/** Only Windows loads execa, and every start pays for each byte of the main bundle. The path is from `bin`. */
const EXECA_BUNDLE = '../dist/execa.cjs';

/** Returns the paths of the files that went into the bundles. */
export function bundleCli(): string[] {
  const results = [
    buildSync({ ...FOR_CLI, entryPoints: ['src/cli/loader.ts'], outfile: 'dist/loader.cjs' }),
    buildSync({ ...FOR_CLI, entryPoints: ['execa'], outfile: 'dist/execa.cjs' }),
    buildSync({
      ...FOR_CLI,
      entryPoints: ['src/cli/main.ts'],
      outfile: 'dist/cli.cjs',
      alias: { execa: EXECA_BUNDLE },
      external: ['@vscode/ripgrep', EXECA_BUNDLE],
      // The loader evaluates the file as a script, which has neither `import()` nor `import.meta`.
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'bundleUrl' },
      banner: {
        js: "(function (require, __filename) { 'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename);",
      },
      footer: { js: '})' },
    }),
  ];
  escapeNonAscii('dist/cli.cjs');
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

/** esbuild leaves regular expressions as they are, and one wide character makes the whole source slow to load. */
function escapeNonAscii(path: string): void {
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[^\0-\x7f]/g, unicodeEscape));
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
