import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Modules that a run imports, but does not call if its output is small, by what makes it call them. */
export const DEFERRED = {
  count: ['reply/tokens'],
  save: ['cli/engine', 'store/output-file', 'store/retention', 'store/limits', 'store/pointer'],
  excerpt: [
    'capture/recording/keep',
    'capture/recording/read-ahead',
    'compare/history',
    'excerpt/compose',
    'excerpt/findings',
    'excerpt/routine/kind-of-output',
    'reply/frame',
    'reply/outgoing',
    'text/view',
    'trust/scan',
    'trust/secrets/masked-source',
  ],
  rare: ['second-thread', 'capture/node-children', 'capture/process-tree', 'store/sweep'],
};

const DEFERRED_FILES = Object.values(DEFERRED).flatMap((names) =>
  names.map((name) => resolve(`src/${name}.ts`)),
);

/** Stands round a deferred `import()`, which packs.ts then makes synchronous. */
export const AT_ONCE = 'importAtOnce';

/**
 * Loads a deferred module when it is first called, so that the source can keep plain imports and stay synchronous.
 * An import is left as it is unless all that it names can be stood in for.
 */
export const deferImports: Plugin = {
  name: 'defer-imports',
  setup(build) {
    build.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ path, importer, resolveDir, kind }) => {
      const target = resolve(resolveDir, path.replace(/js$/, 'ts'));
      if (
        kind !== 'import-statement' ||
        !DEFERRED_FILES.includes(target) ||
        !isWorthDeferring(target, importer)
      )
        return;
      const [exporting, importing] = [readFileSync(target, 'utf8'), readFileSync(importer, 'utf8')];
      const stubs = importedNames(importing, path).map((name) => stubFor(name, exporting, importing));
      if (stubs.length === 0 || stubs.includes(undefined)) return;
      const load = `let loaded; const load = () => (loaded ??= ${AT_ONCE}(import(${JSON.stringify(target)})));`;
      return {
        path: `${target} for ${importer}`,
        namespace: 'deferred',
        pluginData: [load, ...stubs].join('\n'),
      };
    });
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ pluginData }) => ({
      contents: pluginData,
      resolveDir: '.',
    }));
  },
};

/** Other code is loaded only to do the work, and a stub would just slow its calls. Few calls need a second thread. */
function isWorthDeferring(target: string, file: string): boolean {
  return (
    target.endsWith('second-thread.ts') ||
    /^(?:agents.hook.intercept|api.run|capture|cli|reply.cost|store|trust.secrets.secrets)/.test(
      relative('src', file),
    )
  );
}

/** For a function, or for a class that is only constructed or has its static methods called. */
function stubFor(name: string, exporting: string, importing: string): string | undefined {
  if (new RegExp(`^export (?:async )?function\\*? ${name}\\b`, 'm').test(exporting))
    return `export function ${name}(...args) { return load().${name}(...args); }`;
  const isClass = new RegExp(`^export class ${name}\\b`, 'm').test(exporting);
  const isUsedAsValue = new RegExp(`(?:extends|instanceof) ${name}\\b|\\b${name}\\)|\\(${name},`).test(
    importing,
  );
  if (!isClass || isUsedAsValue) return undefined;
  return `export const ${name} = new Proxy(class {}, {
    construct: (_, args) => new (load().${name})(...args),
    get: (_, key) => load().${name}[key],
  });`;
}

/** `import { a, type B, c as d } from './x.js'` gives `a` and `c`. */
function importedNames(source: string, path: string): string[] {
  return [...source.matchAll(/^import \{([^}]*)\} from '(.*)'/gm)]
    .filter((statement) => statement[2] === path)
    .flatMap(([, list]) => (list as string).split(','))
    .map((entry) => entry.trim().split(' ')[0] as string)
    .filter((name) => name !== '' && name !== 'type');
}
