import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The bundle holds copies of other packages, and the token filter is made from one, so their notices ship too. */
export function writeLicences(bundledFiles: string[]): void {
  const folders = bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set([...folders, 'node_modules/gpt-tokenizer'])].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) =>
          `# ${folder.replace(/^.*node_modules\//, '')}\n\n${readFileSync(join(folder, name), 'utf8')}`,
      ),
  );
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join('\n\n'));
}
