import { existsSync } from 'node:fs';
import { shellQuote } from '../../view/format.js';
import type { OwnFile } from '../install/integration.js';
import { launcherPath, SIGNATURE } from '../install/launcher.js';
import { dataPath } from '../locations.js';
import { OUTPUT_FD } from './hook.js';

export const prefixPath = (): string => dataPath('claude-prefix');

/**
 * The command runs in this script, before Node starts and on Claude Code's own descriptors. So whatever is wrong
 * with spill, it runs once, and its output is where Claude Code expects it even while it runs.
 */
export function prefixFile(): OwnFile {
  // dash would drop exported functions and variables with unusual names. With -p, bash ignores BASH_ENV.
  const interpreter = existsSync('/bin/bash') ? '/bin/bash -p' : '/bin/sh';
  const content = `#!${interpreter}
# ${SIGNATURE}: Claude Code's shell prefix. Without spill it only runs the command, and it
# stays after an uninstall because Claude Code calls it until restarted.
case $1 in
  *' && pwd -P >| '*) ;;
  *) exec /bin/sh -c "$1" ;; # a hook, a status line or an MCP server
esac
# The outer redirection keeps this shell's own "Killed" out of the command's output.
{ "\${SHELL:-bash}" -c "$1" 2>&${OUTPUT_FD} ${OUTPUT_FD}>&-; } ${OUTPUT_FD}>&2 2>/dev/null
status=$?
if [ -f /dev/fd/1 ]; then
  { ${shellQuote(launcherPath())} hook claude "$status" "$1"; } ${OUTPUT_FD}>&1 >/dev/null 2>&1 </dev/null
fi
exit "$status"
`;
  return { path: prefixPath(), content, mode: 0o755, outlivesInstall: true };
}
