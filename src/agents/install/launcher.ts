import { homedir } from 'node:os';
import { posixQuote } from '../../text/quoting.js';
import type { Harness } from '../harnesses.js';
import { entryPath } from '../hook/program.js';
import { dataPath } from '../locations.js';
import type { OwnFile } from './integration.js';

/** Every file that spill writes whole says this, and no file without it is overwritten or removed. */
export const SIGNATURE = 'Written by `spill install`';

export const launcherPath = (): string => dataPath('spill');

/** The ways that an agent starts spill: as people type it, and as hints give it. */
export const agentPrograms = (): string[] => ['spill', posixQuote(launcherPath())];

/** A fixed path to spill, for hooks and hints, that depends on neither the PATH nor the project's Node version. */
export function launcherFile(): OwnFile {
  const content = `#!/bin/sh
# ${SIGNATURE}. Starts the spill and the Node that ran it or, once they are gone, those on the PATH.
node=${posixQuote(process.execPath)}
entry=${posixQuote(entryPath())}
# For hints. Gemini CLI would distrust this path once a command had printed it.
[ "$1" != hook ] && [ -n "$GEMINI_CLI" ] || export SPILL_PROGRAM=${posixQuote(posixQuote(launcherPath()))}
# These are meant for the project's own programs, and could slow a hook down or break it.
[ "$1" != hook ] || unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
[ -x "$node" ] || node=node
[ -f "$entry" ] && exec "$node" "$entry" "$@"
other=$(command -v spill) && ! [ "$other" -ef "$0" ] && exec "$other" "$@"
echo "spill: $entry is gone. Install spill again, then repeat \\\`spill install\\\`." >&2
exit 127
`;
  return { path: launcherPath(), content, mode: 0o755 };
}

/** Harmless where spill is missing, and with `~` the same for everyone who shares the settings file. */
export function hookCommand(harness: Harness): string {
  const [path, home] = [launcherPath(), `${homedir()}/`];
  const launcher = path.startsWith(home) ? `~/${posixQuote(path.slice(home.length))}` : posixQuote(path);
  return `${launcher} hook ${harness} 2>/dev/null || echo '{}'`;
}
