import { mkdirSync, rmSync } from 'node:fs';
import { execaSync } from 'execa';
import { packageFile } from '../src/package-files.js';
import { bundleCli, bundleLibrary } from './build/bundles.js';
import { warmCodeCache } from './build/code-cache.js';
import { writeLicences } from './build/licences.js';
import { writeVocabulary } from './build/vocabulary.js';

process.chdir(packageFile('.'));
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
writeVocabulary();
writeLicences(await bundleCli());
bundleLibrary();
execaSync('tsc', ['--project', 'scripts/build/tsconfig.json'], { preferLocal: true, stdio: 'inherit' });
warmCodeCache();
