import { formatCount, pluralize } from '../../text/format.js';
import { type DiffSection, diffSections, HUNK_HEADER } from './diff-sections.js';
import { fullestFitting, type Outline, type Outliner, RANGES_HINT } from './outliner.js';

/** No budget in use has room for more rows, so more are never laid out. */
const MAX_ROWS = 5000;
const FOLDER_DEPTHS = [4, 3, 2, 1];

/** A unified diff or `git log -p`: each file or commit, with the lines to read. */
export const diffOutliner: Outliner = {
  maxBytes: 64 * 1024 * 1024,
  roomShare: 1,
  mightApply: (start) => HUNK_HEADER.test(start) || /^(?:commit [0-9a-f]{7}|diff --git )/.test(start),

  outline(view, fits) {
    const sections = diffSections(view) ?? [];
    const files = sections.filter(({ kind }) => kind === 'file');
    const commits = sections.filter(({ kind }) => kind === 'commit');
    if (files.length === 0 || sections.length < 2) return undefined;

    const counts = [
      ...(commits.length > 0 ? [pluralize(commits.length, 'commit')] : []),
      pluralize(files.length, 'file diff'),
    ];
    const title = `${counts.join(', ')}, ${changes(merge(files, ''))}. ${RANGES_HINT}`;
    const render = (listed: DiffSection[], withChanges = true): Outline => ({
      kind: 'diff',
      title,
      rows: listed.map(
        (section) =>
          `lines ${section.first}-${section.last}: ${section.name}${withChanges ? ` ${changes(section)}` : ''}`,
      ),
    });

    // From the most detail to the least.
    const coarser = commits.length > 1 ? [commits] : FOLDER_DEPTHS.map((depth) => byFolder(files, depth));
    for (const listed of [sections, ...coarser].filter(({ length }) => length > 1 && length <= MAX_ROWS)) {
      const fitting = [render(listed), render(listed, false)].find(fits);
      if (fitting) return fitting;
    }
    const [listed, noun] = commits.length > 1 ? [commits, 'more commit'] : [files, 'more file'];
    const withRest = (count: number) => [
      ...listed.slice(0, count),
      merge(listed.slice(count), pluralize(listed.length - count, noun)),
    ];
    return fullestFitting(Math.min(MAX_ROWS, listed.length - 1), (count) => render(withRest(count)), fits);
  },
};

function changes({ added, removed }: DiffSection): string {
  return `+${formatCount(added)} -${formatCount(removed)}`;
}

function merge(sections: DiffSection[], name: string): DiffSection {
  const sum = (key: 'added' | 'removed') => sections.reduce((total, section) => total + section[key], 0);
  const [first, last] = [sections[0]?.first ?? 0, sections.at(-1)?.last ?? 0];
  return { kind: 'file', name, first, last, added: sum('added'), removed: sum('removed') };
}

/** Joins neighbouring files that share a folder, down to `depth`. */
function byFolder(files: DiffSection[], depth: number): DiffSection[] {
  const groups: { folder: string; members: DiffSection[] }[] = [];
  for (const file of files) {
    const folder = file.name.split('/').slice(0, -1).slice(0, depth).join('/') || '.';
    const last = groups.at(-1);
    if (last?.folder === folder) last.members.push(file);
    else groups.push({ folder, members: [file] });
  }
  return groups.map(({ folder, members }) =>
    members.length === 1
      ? (members[0] as DiffSection)
      : merge(members, `${folder}/ (${pluralize(members.length, 'file')})`),
  );
}
