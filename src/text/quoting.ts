/** One word of a POSIX shell line. */
export function posixQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** What one of the three shells would change inside double quotes: `"`, `$HOME`, `%PATH%`, `\\`, a final `\`. */
const CHANGED_IN_DOUBLE_QUOTES = /["`!“”„]|\$(?!$)|%.*%|\\(?:[\\$]|$)/;

/**
 * One word for cmd.exe, PowerShell and Git Bash alike, such as `"C:\Users\Jo Ann\log.txt"`. A word that they cannot
 * share is quoted for the shell that the variables point to.
 */
export function windowsQuote(word: string, env: NodeJS.ProcessEnv): string {
  if (/^(?:[\w+/][\w+:./-]*|-[\w-]*)$/.test(word)) return word;
  if (!CHANGED_IN_DOUBLE_QUOTES.test(word)) return `"${word}"`;
  if (env.MSYSTEM) return posixQuote(word);
  // Only cmd.exe sets PROMPT.
  return env.PROMPT ? cmdQuote(word) : `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}

/** One word for cmd.exe. */
export function cmdQuote(word: string): string {
  // Backslashes count only before a quote. cmd.exe expands `%` even in quotes, so each stands outside them.
  const quoted = (part: string) => `"${part.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`;
  return word
    .split('%')
    .map((part) => part && quoted(part))
    .join('^%');
}
