/** The signs that reports are built from, as PowerShell saves them: UTF-8 read in code page 437, 850 or 1252. */
const GARBLED: Record<string, string[]> = {
  '●': ['ΓùÅ', 'ÔùÅ', 'â—\\x8f'],
  '›': ['ΓÇ║', 'ÔÇ║', 'â€º'],
  '⎯': ['ΓÄ»', 'ÔÄ»', 'âŽ¯'],
  '❯': ['Γ¥»', 'ÔØ»', 'â\\x9d¯'],
  '×': ['├ù', 'Ã—'],
  '→': ['ΓåÆ', 'ÔåÆ', 'â†’'],
  '✓': ['Γ£ô', 'Ô£ô', 'âœ“'],
  '✔': ['Γ£ö', 'Ô£ö', 'âœ”'],
  '✖': ['Γ£û', 'Ô£û', 'âœ–'],
  ℹ: ['Γä╣', 'Ôä╣', 'â„¹'],
  '─': ['ΓöÇ', 'ÔöÇ', 'â”€'],
  '…': ['ΓÇª', 'ÔÇª', 'â€¦'],
};

const SIGNS = new Map(Object.entries(GARBLED).flatMap(([sign, forms]) => forms.map((form) => [form, sign])));
const ANY_GARBLED = new RegExp([...SIGNS.keys()].join('|').replaceAll('\\', '\\\\'), 'g');
const LEADS = [...'ΓÔâ├Ã'];

/** GitHub marks a line that a problem matcher took. */
const MATCHER_MARK = /##\[(?<=(?:^|\t)##\[)(?:error|warning)\]/gm;
/** PowerShell names the program on its first line of stderr. */
const PROGRAM_NAME = /^(?:[\w-]+\.(?:exe|cmd|bat)|np[mx]|pnpm|yarn|node|python|pytest) : /gm;

/** Undoes what saving a log did to its lines. Only formats see the result; a reply quotes the output as it is. */
export function mend(text: string): string {
  const unmarked = text.replace(MATCHER_MARK, '');
  const own = unmarked.includes(' : ') ? unmarked.replace(PROGRAM_NAME, '') : unmarked;
  return LEADS.some((lead) => own.includes(lead))
    ? own.replace(ANY_GARBLED, (form) => SIGNS.get(form) as string)
    : own;
}

/** A clue, and how it looks in the raw bytes of a garbled log. */
export function spellingsOf(clue: string): string[] {
  const sign = [...clue].find((character) => character in GARBLED);
  if (!sign) return [clue];
  // The cleaner spells out a control character.
  const raw = (form: string) => form.replace(/\\x(..)/, (_, hex) => String.fromCharCode(Number(`0x${hex}`)));
  return [clue, ...(GARBLED[sign] as string[]).map((form) => clue.replaceAll(sign, raw(form)))];
}
