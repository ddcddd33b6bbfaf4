// Claude Code lets no hook replace a failure's output. So spill stands in for its shell, with a script.
import { basename } from 'node:path';
import { JOURNAL_NAME } from '../../store/layout.js';
import { posixQuote } from '../../text/quoting.js';
import type { OwnFile } from '../install/integration.js';
import { launcherPath, SIGNATURE } from '../install/launcher.js';
import { dataPath } from '../locations.js';
import { OUTPUT_FD } from './hook.js';
import { FAILURE_CHARACTERS, MIN_CONFIGURED_BYTES, SUCCESS_BYTES } from './limits.js';

/** Claude Code tells bash from zsh by the path, so the script for `/bin/zsh` is `…/spill/claude/bin/zsh`. */
export const standInPath = (shell = ''): string => dataPath('claude', shell);

/** The real shell behind a stand-in's path, under this home or another. */
export const shellBehind = (path: string): string | undefined => /\/spill\/claude(\/.+)$/.exec(path)?.[1];

/**
 * Whether a finished command can do without Node, which takes ten times as long to start as all of this script.
 * Its output must fit, and it must not repeat a command whose output was saved, since `spill diff` wants both.
 * The session's journal then gets the one line that keeps `spill read` from answering with an older run.
 */
const SKIPS_NODE = `spill_find_journals() {
  local store journal tmp=\${CLAUDE_CODE_TMPDIR:-\${TMPDIR:-/tmp}}
  spill_journals=()
  for store in "$SPILL_DIR" "\${TMPDIR:-\${TMP:-\${TEMP:-/tmp}}}/spill-$UID" "\${tmp%/claude-$UID}/claude-$UID/spill-$UID"; do
    journal=$store/\${SPILL_SESSION:-$CLAUDE_CODE_SESSION_ID}/${JOURNAL_NAME}
    [ -O "$journal" ] && [ ! -L "$journal" ] && spill_journals+=("$journal")
  done
  [ \${#spill_journals[@]} -gt 0 ]
}
spill_note() {
  local journal
  for journal in "\${spill_journals[@]}"; do printf '%s\\n' "$1" >>"$journal"; done
}
# A hash of some of the command's bytes. Two commands with one mark only cost a start of Node.
spill_rerun_mark() {
  local LC_ALL=C call at byte hash=0
  call=\${spill_script%%" && eval "*}
  call=\${spill_script:\${#call}}
  call=\${call%" && pwd -P >| "*}
  for ((at = 0; at < \${#call}; at += \${#call} / 64 + 1)); do
    printf -v byte %d "'\${call:at:1}"
    hash=$(((hash * 31 + byte) & 0xffffffff))
  done
  spill_mark="{\\"rerun\\":$hash}"
}
spill_skips_node() {
  local LC_ALL=C limit=${SUCCESS_BYTES} output journal
  [ "$spill_status" = 0 ] || limit=${FAILURE_CHARACTERS}
  # This succeeds at the limit or at a NUL byte. Where the file cannot be read, as on macOS, it sets nothing.
  IFS= read -r -d '' -n $((limit + 1)) output </dev/fd/${OUTPUT_FD} && return 1
  [ "\${output+set}" ] && [ "$CLAUDE_CODE_SESSION_ID" ] || return 1
  [ -z "$SPILL_THRESHOLD$SPILL_TRUST$SPILL_DISABLE$BASH_MAX_OUTPUT_LENGTH" ] || return 1
  case $output in *'[spill: '*) return 1 ;; esac
  case $spill_script in
    *'export SPILL_'* | *' && eval '*spill*' && pwd -P >| '*) return 1 ;;
    *'export TMPDIR='*) [ "$SANDBOX_RUNTIME" ] || return 1 ;;
  esac
  [ \${#output} -gt ${MIN_CONFIGURED_BYTES} ] &&
    grep -q bashOutputMaxChars .claude/settings{,.local}.json "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json" && return 1
  spill_find_journals || return 0
  spill_rerun_mark
  grep -qxF "$spill_mark" "\${spill_journals[@]}" && return 1
  spill_note "{\\"atMs\\":\${EPOCHSECONDS:-$(date +%s)}000,\\"unsaved\\":\\"fitted\\",\\"exitCode\\":$spill_status}"
  return 0
}`;

/**
 * The command runs in this script, before Node starts and on Claude Code's own descriptors. So whatever is wrong
 * with spill, it runs once, and its output is where Claude Code expects it even while it runs.
 */
export function standInFile(shell: string, bash: string): OwnFile {
  // Its variables are prefixed, because one that the user has exported would reach the command changed.
  // With -p, bash ignores BASH_ENV and passes exported functions on unread.
  const content = `#!${bash} -p
# ${SIGNATURE}: Claude Code's shell. Without spill it only starts the real one, and it
# stays after an uninstall because Claude Code calls it until restarted.
export SHELL=${posixQuote(shell)}
[ -x "$SHELL" ] || SHELL=$(command -v ${posixQuote(basename(shell))})
if [ -z "$SPILL_CLAUDE_SCRIPT" ]; then
  # A Bash call's script ends by noting its folder. The sandbox's outer scripts hold that one in quotes.
  case \${!#} in
    *' && pwd -P >| /'*[!\\'] | *" && pwd -P >| '/"*)
      # The sandbox keeps this descriptor from the command, so its parent must not hold it either.
      case \${!#} in 'exec 3<&- '*) exec 3<&- ;; esac
      # The script moves out of the arguments, where \`pgrep -f WORD\` would always find it.
      [ -f /dev/fd/1 ] && SPILL_CLAUDE_SCRIPT=\${!#} exec "$0" "\${@:1:$#-1}" ;;
  esac
  exec "$SHELL" "$@"
fi
# Whether bash reads ~/.bashrc depends on its level, so this script must not count as one.
SHLVL=$((SHLVL - 1))
# The outer redirection keeps this shell's own "Killed" out of the command's output.
{ "$SHELL" "$@" '\\eval "\\builtin unset -v SPILL_CLAUDE_SCRIPT; $SPILL_CLAUDE_SCRIPT"' 2>&${OUTPUT_FD} ${OUTPUT_FD}>&-; } ${OUTPUT_FD}>&2 2>/dev/null
spill_status=$? spill_script=$SPILL_CLAUDE_SCRIPT
unset SPILL_CLAUDE_SCRIPT
exec ${OUTPUT_FD}>&1 >/dev/null 2>&1 </dev/null
${SKIPS_NODE}
if ! spill_skips_node; then
  spill_reply=$(${posixQuote(launcherPath())} hook claude "$spill_status" "$spill_script")
  case $spill_reply in *'"saved":true'*) spill_find_journals && spill_rerun_mark && spill_note "$spill_mark" ;; esac
fi
exit "$spill_status"
`;
  return { path: standInPath(shell), content, mode: 0o755, outlivesInstall: true };
}
