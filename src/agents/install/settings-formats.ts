import { parseJson } from './json-text.js';
import { addEntry, type Blanks, type Entry, locate, removeEntry } from './settings-entries.js';
import { addTomlEntry, hasTomlEntry, parseToml, removeTomlEntry } from './toml-entries.js';

/** How entries get into a kind of settings file and out again, with every other byte kept. */
export interface SettingsFormat {
  name: string;
  /** A file with no settings. */
  empty: string;
  /** Throws a `SyntaxError` if the harness could not read the text. */
  check(text: string): unknown;
  has(text: string, entry: Entry): boolean;
  add(text: string, entry: Entry, blanks: Blanks): string;
  remove(text: string, entry: Entry, blanks: Blanks): string;
}

const json = (allowsComments: boolean): SettingsFormat => ({
  name: 'JSON',
  empty: '{}\n',
  check: (text) => parseJson(text, allowsComments),
  has: (text, entry) => locate(parseJson(text, allowsComments), entry) !== undefined,
  add: addEntry,
  remove: removeEntry,
});

export const FORMATS: Record<'json' | 'jsonc' | 'toml', SettingsFormat> = {
  json: json(false),
  jsonc: json(true),
  toml: {
    name: 'TOML',
    empty: '',
    check: parseToml,
    has: hasTomlEntry,
    add: addTomlEntry,
    remove: removeTomlEntry,
  },
};
