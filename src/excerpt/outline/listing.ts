import { detached } from '../../text/detached.js';
import { everyLine } from '../../text/each-line.js';
import { pluralize } from '../../text/format.js';
import { fullestFitting, type Outline, type Outliner } from './outliner.js';

const MAX_PATH_LENGTH = 400;
const PATH = /^[^\s:*?"<>|=,;]+(?:\/[^\t:*?"<>|/]*)*$/;
const MATCH = /^([^\s:][^:\t]*):\d+:/;
/** grep's context lines and their separator. */
const CONTEXT = /^(?:--$|[^\s:]+-\d+-|$)/;
const MAX_FOREIGN_SHARE = 0.03;
const MAX_SPACED_SHARE = 0.5;
const MAX_PLACES = 50_000;
const MAX_ROWS = 2000;
/** Keeps a small top folder from being crowded out by the subfolders of a large one. */
const DEPTH_DISCOUNT = 4;

/** A folder, or a file that has matches. */
interface Place {
  name: string;
  depth: number;
  count: number;
  firstLine: number;
  /** The count of its fullest subfolder or file. */
  largestChild: number;
  parent?: Place;
}

/** A list of paths, or of `file:line:` matches: counts by folder or file. */
export const listingOutliner: Outliner = {
  maxBytes: 32 * 1024 * 1024,
  roomShare: 0.6,
  needsSuccess: true,
  mightApply: (start) => listingKind(start.split('\n').slice(0, -1)) !== undefined,

  outline(view, fits) {
    const sample = Array.from({ length: Math.min(view.lineCount, 200) }, (_, at) =>
      view.text(at + 1, MAX_PATH_LENGTH),
    );
    const kind = listingKind(sample);
    if (!kind) return undefined;
    const places = new Places();
    let [items, foreign] = [0, 0];
    const isListing = everyLine(view, (text, line) => {
      const path = pathIn(text, kind);
      if (path === undefined) return isIgnored(text, kind) || ++foreign <= view.lineCount * MAX_FOREIGN_SHARE;
      items++;
      places.count(kind === 'match' ? path : path.slice(0, path.lastIndexOf('/') + 1), line);
      return true;
    });
    const ranked = isListing ? places.ranked() : [];
    if (ranked.length < 2) return undefined;

    const counted = (count: number) => pluralize(count, kind, kind === 'match' ? 'matches' : 'paths');
    const render = (rows: number): Outline => ({
      kind: 'listing',
      title: `${counted(items)}, by ${kind === 'match' ? 'folder and file' : 'folder'}${rows < ranked.length ? ` (${rows} of ${ranked.length} listed)` : ''}.`,
      rows: ranked
        .slice(0, rows)
        .sort((a, b) => (a.name < b.name ? -1 : 1))
        .map(({ name, count, firstLine }) => `${name} ${counted(count)}, from output line ${firstLine}`),
    });
    return fullestFitting(Math.min(MAX_ROWS, ranked.length), render, fits);
  },
};

type Kind = 'path' | 'match';

function pathIn(text: string, kind: Kind): string | undefined {
  const path = kind === 'match' ? MATCH.exec(text.slice(0, MAX_PATH_LENGTH))?.[1] : text;
  const isPath =
    path !== undefined &&
    path.length <= MAX_PATH_LENGTH &&
    /[a-z\u0080-\uffff]/i.test(path) &&
    PATH.test(path);
  return isPath ? path : undefined;
}

function isIgnored(text: string, kind: Kind): boolean {
  return kind === 'match' ? CONTEXT.test(text.slice(0, MAX_PATH_LENGTH)) : text === '' || text === '.';
}

// Words, times and versions can each pass for a path, so most must also have a folder or an extension.
function listingKind(lines: string[]): Kind | undefined {
  return (['match', 'path'] as const).find((kind) => {
    const paths = lines.flatMap((text) => pathIn(text, kind) ?? []);
    const foreign = lines.filter((text) => pathIn(text, kind) === undefined && !isIgnored(text, kind));
    const share = (pattern: RegExp) => paths.filter((path) => pattern.test(path)).length / paths.length;
    return (
      paths.length >= 3 &&
      foreign.length <= lines.length / 10 &&
      share(/\/|\.[a-z]\w*$/i) > 0.5 &&
      share(/ /) <= MAX_SPACED_SHARE
    );
  });
}

class Places {
  private readonly byName = new Map<string, Place>();

  /** Counts one item in a place and in every folder above it. */
  count(name: string, line: number): void {
    for (let place = this.find(name, line); place; place = place.parent) {
      place.count++;
      if (place.parent) place.parent.largestChild = Math.max(place.parent.largestChild, place.count);
    }
  }

  /** The fullest and shallowest first. A folder that only leads to another says nothing, and is left out. */
  ranked(): Place[] {
    const weight = ({ count, depth }: Place) => count / DEPTH_DISCOUNT ** depth;
    return [...this.byName.values()]
      .filter(({ count, largestChild }) => count > largestChild)
      .sort((a, b) => weight(b) - weight(a));
  }

  // Past the limit, an item counts only towards the folders that are known already.
  private find(name: string, firstLine: number): Place | undefined {
    const known = this.byName.get(name);
    if (known || name === '') return known;
    const parent = this.find(
      name.length > 1 ? name.slice(0, name.lastIndexOf('/', name.length - 2) + 1) : '',
      firstLine,
    );
    if (this.byName.size >= MAX_PLACES) return parent;
    const place = {
      name: detached(name),
      depth: (parent?.depth ?? 0) + 1,
      count: 0,
      firstLine,
      largestChild: 0,
      parent,
    };
    this.byName.set(place.name, place);
    return place;
  }
}
