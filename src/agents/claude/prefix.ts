import { existsSync } from 'node:fs';
import { shellQuote } from '../../text/format.js';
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
  // Its variables are prefixed, because one that the user has exported would reach the command changed.
  // dash would drop exported functions and variables with unusual names. With -p, bash ignores BASH_ENV.
  const interpreter = existsSync('/bin/bash') ? '/bin/bash -p' : '/bin/sh';
  const content = `#!${interpreter}
# ${SIGNATURE}: Claude Code's shell prefix. Without spill it only runs the command, and it
# stays after an uninstall because Claude Code calls it until restarted.
case $1 in
  *' && pwd -P >| '*) ;;
  *) exec /bin/sh -c "$1" ;; # a hook, a status line or an MCP server
esac
# The script first sources a snapshot of the user's shell, and needs that kind of shell.
case \${1%% 2>/dev/null*} in
  */snapshot-zsh-*) spill_shell=zsh ;;
  */snapshot-bash-*) spill_shell=bash ;;
  *) case $SHELL in *zsh*) spill_shell=zsh ;; *) spill_shell=bash ;; esac ;;
esac
case \${SHELL##*/} in *"$spill_shell"*) spill_shell=$SHELL ;; esac
# The outer redirection keeps this shell's own "Killed" out of the command's output.
{ "$spill_shell" -c "$1" 2>&${OUTPUT_FD} ${OUTPUT_FD}>&-; } ${OUTPUT_FD}>&2 2>/dev/null
spill_status=$?
if [ -f /dev/fd/1 ]; then
  { ${shellQuote(launcherPath())} hook claude "$spill_status" "$1"; } ${OUTPUT_FD}>&1 >/dev/null 2>&1 </dev/null
fi
exit "$spill_status"
`;
  return { path: prefixPath(), content, mode: 0o755, outlivesInstall: true };
}
