// Codex gives no hook the whole of an output, and in code mode ignores a hook's reply. But each of its commands
// starts a shell, and a shell reads a start-up file. Codex has judged the command by then, so its rules still hold.
import { posixQuote } from '../../text/quoting.js';
import type { OwnFile } from '../install/integration.js';
import { launcherPath, SIGNATURE } from '../install/launcher.js';
import { dataPath } from '../locations.js';

const startUpPath = (): string => dataPath('codex/.zshenv');

/** Set for Codex's commands. In the sandbox, bash at the top level takes itself for a remote shell and skips `BASH_ENV`. */
export const startUpVariables = () => ({ BASH_ENV: startUpPath(), SHLVL: '2', ZDOTDIR: dataPath('codex') });

/** One file for bash and zsh. Node gets the command in a variable, since `pgrep -f WORD` would find an argument. */
export function startUpFile(): OwnFile {
  const own = Object.entries({ BASH_ENV: startUpPath(), ZDOTDIR: dataPath('codex') }).map(
    ([name, spills]) => {
      const value = process.env[name];
      return value && value !== spills ? `export ${name}=${posixQuote(value)}` : `unset ${name}`;
    },
  );
  const launcher = posixQuote(launcherPath());
  const content = `# ${SIGNATURE}: hands Codex's commands to spill. Without spill it only reads your own start-up
# file, and it stays after an uninstall because Codex names it until restarted.
spill_line=\${BASH_EXECUTION_STRING-\${ZSH_EXECUTION_STRING-}}
case $spill_line in __CODEX_SNAPSHOT*)
  # This shell only restores your environment, and then replaces itself with the command's.
  export SPILL_CODEX_PID=$$
  return 0
esac

# Codex's settings have replaced your own values. These are what you had at the install.
${own.join('\n')}

if [ -z "$spill_line" ] || [ -z "\${CODEX_TOOL_CALL_ID-}" ] || [ "\${SPILL_CODEX_PID-$$}" != $$ ] || [ $# -gt 0 ]; then
  # Not a command straight from Codex, so a program may be reading its output.
  unset spill_line SPILL_CODEX_PID
  if [ -n "\${ZSH_VERSION-}" ]; then
    [ ! -r "\${ZDOTDIR:-$HOME}/.zshenv" ] || . "\${ZDOTDIR:-$HOME}/.zshenv"
  else
    [ ! -r "\${BASH_ENV-}" ] || . "$BASH_ENV"
  fi
  return 0
fi

unset SPILL_CODEX_PID
SHLVL=${Number(process.env.SHLVL) > 0 ? 2 : 1}
spill_shell=\${BASH-\${ZSH_ARGZERO-zsh}} spill_flags=-c spill_node= spill_entry=
if [ -n "\${ZSH_VERSION-}" ]; then [[ -o login ]]; else shopt -q login_shell; fi && spill_flags=-lc
[ ! -r ${launcher} ] || while IFS= read -r spill_row; do
  case $spill_row in node=* | entry=*) eval "spill_$spill_row" ;; esac
done < ${launcher}
[ ! -t 1 ] && [ -x "$spill_node" ] && [ -f "$spill_entry" ] || exec "$spill_shell" "$spill_flags" "$spill_line"

# These are meant for the project's own programs, and could slow spill down or break it.
[ -z "\${NODE_OPTIONS+set}" ] || export SPILL_CODEX_NODE_OPTIONS="$NODE_OPTIONS"
[ -z "\${NODE_EXTRA_CA_CERTS+set}" ] || export SPILL_CODEX_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
export SPILL_CODEX_LINE="$spill_line" SPILL_PROGRAM=${posixQuote(launcher)}
exec "$spill_node" "$spill_entry" hook codex "$spill_shell" "$spill_flags"
`;
  return { path: startUpPath(), content, mode: 0o644, outlivesInstall: true };
}
