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

/** What installing for one harness takes. */
export interface Integration {
  /** The file that turns it on: the settings file, or one of `files`. */
  target: string;
  /** The first entry is the one that runs spill. */
  settings?: { allowsComments: boolean; entries: Entry[] };
  /** Entries of an install under another home, as in settings that were copied from another machine. */
  leftovers?: Entry[];
  files: OwnFile[];
  /** Throws if the user's present setup would be broken by the install. */
  checkConflicts?(): void;
  /** The harness's setting that keeps it from running spill, if there is one. */
  switchedOffBy?(): string | undefined;
  nextStep: string;
  /** A folder that the hook writes to, which goes with the harness's last install. */
  stateFolder?: string;
  /** Plays the harness's part: calls what is installed about the sample failure, and gives the reply. */
  rehearse(stage: Stage): string;
  /** What a rehearsal cannot show. */
  caveat?: string;
}
