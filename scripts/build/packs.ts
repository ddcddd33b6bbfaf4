// A start pays for every byte of script and of code cache that it loads. So esbuild splits the CLI at each
// `import()`, and its chunks are grouped by the uses that need them, into packs for src/cli/loader.ts. Chunks become
// plain functions, because Node has no code cache for ES modules.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { unicodeEscape } from '../../src/text/format.js';
import { AT_ONCE, DEFERRED, deferImports } from './deferred-imports.js';

const MAIN = 'src/cli/main.ts';

/** The store defers these, and every reader calls them. */
const VIEWING = ['text/view', 'trust/secrets/masked-source'];

/** Each use, and the lazily loaded modules that it begins with. A chunk that none of them needs goes into `rest`. */
const USES = {
  run: ['cli/main', 'cli/wrap'],
  parse: ['cli/dispatch', 'cli/wrap-stdin'],
  read: ['cli/commands/read', ...VIEWING],
  grep: ['cli/commands/grep', ...VIEWING],
  save: DEFERRED.save,
  count: DEFERRED.count,
  excerpt: DEFERRED.excerpt,
  hook: ['cli/commands/hook', 'agents/.*/(?:hook|runner|session)'],
  windows: ['capture/windows'],
};

/** commander starts children only for subcommands that are programs of their own. Loading the means takes 3 ms. */
const parserWithoutChildren: Plugin = {
  name: 'parser-without-children',
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules.commander/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

type Outputs = Metafile['outputs'];
type Place = { pack: string; position: number };

/** Writes `dist/cli/*.js`, and returns the paths of the files that went into them. */
export async function writePacks(options: BuildOptions): Promise<string[]> {
  const { metafile, outputFiles } = await build({
    ...options,
    entryPoints: [MAIN],
    outdir: 'dist/cli',
    format: 'esm',
    splitting: true,
    minify: true,
    write: false,
    metafile: true,
    define: { 'import.meta.url': 'chunkHost.url', PACKAGE_ROOT: 'chunkHost.root' },
    plugins: [deferImports, parserWithoutChildren],
  });
  const places = placeChunks(metafile.outputs);
  const packs = new Map<string, string[]>();
  for (const { path, text } of outputFiles) {
    const { pack, position } = places.get(basename(path)) as Place;
    const chunks = packs.get(pack) ?? [];
    chunks[position] = asFunction(text, places);
    packs.set(pack, chunks);
  }
  mkdirSync('dist/cli');
  // esbuild leaves regular expressions as they are, and one wide character makes the whole source slow to load.
  for (const [pack, chunks] of packs)
    writeFileSync(
      `dist/cli/${pack}.js`,
      `'use strict';[${chunks.join(',\n')}]`.replace(/[^\0-\x7f]/g, unicodeEscape),
    );
  return Object.keys(metafile.inputs);
}

/** By the chunk's file name. The CLI starts with the first chunk of `run`. */
function placeChunks(outputs: Outputs): Map<string, Place> {
  const needs = Object.entries(USES).map(([use, entries]) => ({ use, chunks: neededBy(entries, outputs) }));
  const isMain = (chunk: string) => Number(outputs[chunk]?.entryPoint === MAIN);
  const places = new Map<string, Place>();
  for (const chunk of Object.keys(outputs).sort((one, other) => isMain(other) - isMain(one))) {
    const uses = needs.filter(({ chunks }) => chunks.has(chunk)).map(({ use }) => use);
    const pack = uses.includes('run') ? 'run' : uses.join('-') || 'rest';
    places.set(basename(chunk), {
      pack,
      position: [...places.values()].filter((place) => place.pack === pack).length,
    });
  }
  return places;
}

function neededBy(modules: string[], outputs: Outputs): Set<string> {
  const entries = new RegExp(`^src/(?:${modules.join('|')})\\.ts$`);
  const chunks = new Set(
    Object.keys(outputs).filter((chunk) => entries.test(outputs[chunk]?.entryPoint ?? '')),
  );
  for (const chunk of chunks) {
    for (const { path, kind, external } of outputs[chunk]?.imports ?? [])
      if (kind === 'import-statement' && !external) chunks.add(path);
  }
  return chunks;
}

const PATH = String.raw`"((?:\./|node:)[^"]+|[a-z_/]+)"`;
const STATIC_IMPORT = new RegExp(
  String.raw`\bimport(?:\*as ([\w$]+) ?| ([\w$]+)[, ])?(?:\{([^}]*)\})?(?:from)?${PATH};`,
  'g',
);
const DEFERRED_IMPORT = new RegExp(String.raw`${AT_ONCE}\(import\(${PATH}\)\)`, 'g');
const DYNAMIC_IMPORT = new RegExp(String.raw`\bimport\(${PATH}\)`, 'g');

/**
 * `import{a as b}from"./x.js";…export{c as d};` becomes `function(…){var{a:b}=chunkHost.chunk("run",3);…return{d:c}}`.
 * Imports are copies, so a module must not reassign what it exports.
 */
function asFunction(module: string, places: Map<string, Place>): string {
  const load = (path: string) => {
    const place = path.startsWith('./') && places.get(basename(path));
    return place ? `chunkHost.chunk("${place.pack}",${place.position})` : `require("${path}")`;
  };
  const body = module
    .replace(STATIC_IMPORT, (_, namespace?: string, main?: string, names?: string, path = '') => {
      const bindings = [namespace ?? main, names && `{${names.replaceAll(' as ', ':')}}`].filter(Boolean);
      return bindings.length > 0
        ? `var ${bindings.map((name) => `${name}=${load(path)}`)};`
        : `${load(path)};`;
    })
    .replace(DEFERRED_IMPORT, (_, path) => load(path))
    .replace(DYNAMIC_IMPORT, (_, path) => `(async()=>${load(path)})()`)
    .replace(
      /(?:export\{([^}]*)\};)?\n$/,
      (_, names = '') => `;return{${names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1')}}`,
    );
  return `function(chunkHost,require){${body}}`;
}
