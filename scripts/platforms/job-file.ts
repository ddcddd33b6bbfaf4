import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { packageFile } from '../../src/package-files.js';

/** The built spill to try: the folder that the first argument names, or else this one. */
export const PACKAGE = resolve(process.argv[2] ?? packageFile('.'));

/** Writes the jobs as one file, which needs nothing but Node and takes a package's folder as its argument. */
export function writeJobFile(outfile: string): string {
  const entryPoints = [packageFile('scripts/platforms/jobs/main.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm', logLevel: 'warning' });
  return outfile;
}
