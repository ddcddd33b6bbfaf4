import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Modules that a run imports, but calls only when its output is big, untrusted or due for a sweep. */
export const DEFERRED = [
  'src/compare/history.ts',
  'src/excerpt/compose.ts',
  'src/trust/scan.ts',
  'src/reply/frame.ts',
  'src/capture/over-cap.ts',
  'src/store/sweep.ts',
];

/** Stands round a deferred `import()`, which packs.ts then makes synchronous. */
export const AT_ONCE = 'importAtOnce';

/**
 * Loads a deferred module at the first call of one of its functions, so that the source can keep plain imports and
 * stay synchronous. An import that names anything but functions is left as it is.
 */
export const deferImports: Plugin = {
  name: 'defer-imports',
  setup(build) {
    build.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ path, importer, resolveDir, kind }) => {
      const target = resolve(resolveDir, path.replace(/js$/, 'ts'));
      if (kind !== 'import-statement' || !DEFERRED.includes(relative('.', target).replaceAll('\\', '/')))
        return;
      const functions = exportedFunctions(target);
      const names = importedNames(importer, path);
      if (names.length === 0 || !names.every((name) => functions.includes(name))) return;
      return { path: `${target} for ${importer}`, namespace: 'deferred', pluginData: { target, names } };
    });
    build.onLoad({ filter: /./, namespace: 'deferred' }, ({ pluginData: { target, names } }) => {
      const load = `${AT_ONCE}(import(${JSON.stringify(target)}))`;
      const stubs = (names as string[]).map(
        (name) => `export function ${name}(...args) { return (loaded ??= ${load}).${name}(...args); }`,
      );
      return { contents: ['let loaded;', ...stubs].join('\n'), resolveDir: '.' };
    });
  },
};

function exportedFunctions(file: string): string[] {
  return readFileSync(file, 'utf8').match(/(?<=^export (?:async )?function\*? )\w+/gm) ?? [];
}

/** `import { a, type B, c as d } from './x.js'` gives `a` and `c`. */
function importedNames(file: string, path: string): string[] {
  return [...readFileSync(file, 'utf8').matchAll(/^import \{([^}]*)\} from '(.*)'/gm)]
    .filter((statement) => statement[2] === path)
    .flatMap(([, list]) => (list as string).split(','))
    .map((entry) => entry.trim().split(' ')[0] as string)
    .filter((name) => name !== '' && name !== 'type');
}
