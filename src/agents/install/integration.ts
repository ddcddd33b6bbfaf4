import type { Stage } from '../doctor/stage.js';
import type { Entry } from './settings-entries.js';

/** A file that is wholly spill's. */
export interface OwnFile {
  path: string;
  content: string;
  mode: number;
  /** Stays after an uninstall, because a harness that is still running needs it. */
  outlivesInstall?: boolean;
}

export interface SettingsFile {
  /** The file that turns the integration on: a settings file, or one of spill's own. */
  target: string;
  /** The first entry is the one that runs spill. */
  settings?: { format: 'json' | 'jsonc' | 'toml'; entries: Entry[] };
  /** Entries of another install: an older one, or one in settings that were copied from another machine. */
  leftovers?: Entry[];
}

/** What installing for one harness takes. */
export interface Integration extends SettingsFile {
  /** Where an older spill put its entries, if that is another file. */
  replaces?: SettingsFile;
  files: OwnFile[];
  /** Throws if the user's present setup would be broken by the install. */
  checkConflicts?(): void;
  /** Names a setting that keeps the harness from running spill, and the way forward. */
  obstacle?(): string | undefined;
  /** Whether another plugin may edit results before spill does, where a rehearsal cannot show that. */
  mayBeEdited?(): boolean;
  nextStep: string;
  /** A folder that the hook writes to, which goes with the harness's last install. */
  stateFolder?: string;
  /** Plays the harness's part: calls what is installed about the sample failure, and gives the reply. */
  rehearse(stage: Stage): string;
}
