import { formatCount } from '../../text/format.js';

/** Each file once, with its count if that is more than one, the commonest first. */
export function countedFiles(files: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(file, (counts.get(file) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([file, count]) => (count > 1 ? `${file} (${formatCount(count)})` : file));
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

export function sharedFolderOf(files: readonly string[]): string {
  let folder = folderOf(files[0] ?? '');
  for (const file of files) while (!file.startsWith(folder)) folder = folderOf(folder.slice(0, -1));
  return folder;
}
