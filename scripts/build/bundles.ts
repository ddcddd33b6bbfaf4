import { type BuildOptions, buildSync } from 'esbuild';

const COMMON: BuildOptions = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

/** Returns the paths of the files that went into the bundle. */
export function bundleCli(): string[] {
  buildSync({ ...COMMON, entryPoints: ['src/cli/loader.ts'], outfile: 'dist/loader.cjs', format: 'cjs' });
  const { metafile } = buildSync({
    ...COMMON,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.cjs',
    format: 'cjs',
    minify: true,
    metafile: true,
    legalComments: 'none',
    // jsonc-parser's `main` is a UMD file whose imports a bundler cannot follow.
    mainFields: ['module', 'main'],
    external: ['@vscode/ripgrep'],
    // The loader evaluates the file as a script, which has neither `import()` nor `import.meta`.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'bundleUrl' },
    banner: {
      js: "(function (require, __filename) { 'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename);",
    },
    footer: { js: '})' },
  });
  return Object.keys(metafile.inputs);
}

export function bundleLibrary(): void {
  buildSync({
    ...COMMON,
    entryPoints: ['src/index.ts'],
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    packages: 'external',
  });
}
