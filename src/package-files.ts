import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** Files in base64, by path. The build defines it in the library, which a host may bundle and move. */
declare const EMBEDDED_FILES: Record<string, string> | undefined;

/** A file of the installed package. This module and both bundles sit one folder below its root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

/** The contents of a file that the library cannot work without. */
export function readPackageFile(relativePath: string): Buffer {
  const embedded = typeof EMBEDDED_FILES === 'undefined' ? undefined : EMBEDDED_FILES[relativePath];
  return embedded ? Buffer.from(embedded, 'base64') : readFileSync(packageFile(relativePath));
}
