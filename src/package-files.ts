import { fileURLToPath } from 'node:url';

/** A file of the installed package. This module and both bundles sit one folder below its root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
