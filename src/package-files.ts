import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Files in base64, by path. The build defines it in the library, which a host may bundle and move. */
declare const EMBEDDED_FILES: Record<string, string> | undefined;
/** The build defines it in the CLI, where the first use of a URL would take a millisecond. */
declare const PACKAGE_ROOT: string | undefined;

/** A file of the installed package. This module and both bundles sit one folder below its root. */
export function packageFile(relativePath: string): string {
  const root =
    typeof PACKAGE_ROOT === 'undefined' ? fileURLToPath(new URL('..', import.meta.url)) : PACKAGE_ROOT;
  return join(root, relativePath);
}

/** The contents of a file that the library cannot work without. */
export function readPackageFile(relativePath: string): Buffer {
  const embedded = typeof EMBEDDED_FILES === 'undefined' ? undefined : EMBEDDED_FILES[relativePath];
  return embedded ? Buffer.from(embedded, 'base64') : readFileSync(packageFile(relativePath));
}
