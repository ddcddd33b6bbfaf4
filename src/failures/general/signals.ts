/** What a line may say about itself. Each is one bit of a line's `traits`. */
export const VERDICT = 1;
export const ERROR_WORD = 2;
export const TROUBLE = 4;
export const EXIT = 8;
export const LOCATION = 16;
export const COMPARISON = 32;
export const DETAIL = 64;
export const RULE = 128;
export const TOTALS = 256;
export const RED = 512;
export const PASS = 1024;
export const WARNING = 2048;
export const CHATTER = 4096;
export const LOGGED = 8192;
export const LIBRARY = 16384;
/** The exception that ends a traceback. It is known by its place, so no signal gives it. */
export const RAISED = 32768;

/** Patterns see no more of a line than this, so none can run away on a long one. */
export const MAX_JUDGED_LENGTH = 400;

// biome-ignore format: one row for each signal
const SIGNALS: [trait: number, pattern: RegExp][] = [
  // The line declares a failure: by a level, a label, a mark, an exception's name or a crash.
  [VERDICT, /(?<![\w/.$-])(?:ERROR|ERR|FATAL|FAIL(?:ED|URES?)?|PANIC|CRIT(?:ICAL)?|SEVERE)(?![\w/-]|\.\w)/],
  [VERDICT, /(?<![\w/.:-])(?:error|fatal|panic|failure|exception)(?:\[\w+\]| [a-z]{1,4}\d+)? ?(?::(?!:)|\])|^(?:npm )?error\s/i],
  [VERDICT, /\b(?:level|severity|lvl)"?[=:] ?"?(?:err|fatal|crit|panic|[56]0\b)|\d:\d+(?: +|:)error\b|^[EF]\d{4} /i],
  [VERDICT, /[✗✘✖✕❌]|^\s*(?:[×●] |not ok\b|\d+\)(?: |$))|^E {2,}\S/],
  [VERDICT, /\w(?:Error|Exception)(?::(?!:)| \[|$)(?<!\b(?:except|raise|import|class) [\w.]{1,60}:?)|^Traceback|panicked at|Segmentation fault|undefined reference/],
  // It speaks of failure, in a word of its own and not as part of a name or a path.
  [ERROR_WORD, /(?<![\w/.-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|assert(?:ion)?|abort(?:ed|ing)?|crash(?:ed)?)(?![\w/-]|\.\w)/i],
  [TROUBLE, /\b(?:can(?:no|')t|could(?: no|n't)|unable to|not (?:found|defined|be)|no such|does(?: no|n't)|denied|refused|timed out|killed|out of memory|missing|invalid|unexpected|undefined|unknown|unresolved|mismatch|illegal|exceed(?:s|ed)|must|should|please)\b|^diff |^_{3,} \S.* _{3,}$/i],
  // It reports that a step ended badly, so the cause is above it.
  [EXIT, /\b(?:exit(?:ed|ing)?|returned)(?: with)?(?: non-zero)?(?: exit)?(?: code| status)?:? \(?[1-9]|\*\*\* .*Error \d/i],
  [LOCATION, /\w\.[a-z]\w{0,7}(?::\[?\d|\(\d+[,)]|", line \d| (?:on )?line \d)|^\s+\d+:\d+ /i],
  [COMPARISON, /\b(?:actual|received|got|want|left|right) ?:|\bexpected\b|^\s*[-+](?![-+]).|^@@ | !==? /i],
  // It continues a report: a frame, a source line, a caret, a note or a cause.
  [DETAIL, /^\s*(?:at |File "|from |#\d+ |[>❯?] |\d* *\||[\^~]+$|-->|(?:= )?(?:note|help|hint):|Caused by|During handling|\.\.\. \d)|: note:/],
  [RULE, /^\s*[-_=⎯─]{3}/],
  [TOTALS, /\b\d+ (?:\w+ )?(?:failed|failing|failures?|errors?|problems?|passed|passing)\b|\b(?:failures|errors|failed|fail)(?:[:=] ?| )\d+(?:[,)]|$)/i],
  // The rest play down whatever else the line says.
  [PASS, /[✓✔√]|^\s*(?:ok|PASS(?:ED)?|--- PASS:|=== RUN|# Subtest:)\s|(?:\.\.\. ?|\s\s)(?:ok|OK|[Pp]assed|skipped)\b.{0,20}$|\s(?:PASS(?:ED)?|SKIPPED|XFAIL)\b.{0,20}$|[▀-◿]{4}|\bexit(?:ed)?(?: with)?(?: code)? 0|\(ignored\)$/],
  [WARNING, /(?<![\w/.-])(?:warn(?:ing)?|retrying)(?![\w/-]|\.\w)|deprecat/i],
  [CHATTER, /^(?:\$|\++) [a-z]|\b(?:INFO|DEBUG|TRACE|PASSED|SKIP(?:PED)?|XFAIL)\b|\b(?:level|severity)"?[=:] ?"?(?:info|debug|trace|[123]0\b)/],
  [LOGGED, /^.{0,24}\d\d:\d\d:\d\d/],
  [LIBRARY, /node_modules\/|[( ]node:|\(internal\/|(?:site|dist)-packages\/|\/lib\/python\d|\/gems\/|\/rustc\/|\/usr\/(?:local\/)?(?:lib|include|go)\/|\bat (?:java|jdk|sun|scala|org\.junit|org\.apache\.maven|org\.gradle)\./],
];

/** `0 errors`, `failed=0` and `"error":null` report that nothing is wrong. */
const NOTHING_WRONG =
  /\b(?:0|no|without) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)"? ?[:= ] *(?:0(?![\w.:])|(?:null|nil|<nil>|none|false|""|\[\])(?=[,}]|$| \w+=))/gi;
const RED_TEXT = /\x1b\[(?:\d{1,2};){0,3}(?:31|91|41)(?:;\d{1,2}){0,2}m(?:\x1b\[[\d;]{0,9}m){0,2} ?[^\s\x1b]/;

/** Judges a cleaned line. `raw` is the line as it was written, with its colours. */
export function traitsOf(text: string, raw = ''): number {
  const judged = text.slice(0, MAX_JUDGED_LENGTH).replace(NOTHING_WRONG, '');
  let traits = RED_TEXT.test(raw) ? RED : 0;
  let verdictAt = judged.length;
  for (let row = 0; row < SIGNALS.length; row++) {
    const signal = SIGNALS[row] as [number, RegExp];
    const at = judged.search(signal[1]);
    if (at < 0) continue;
    if (signal[0] === VERDICT) verdictAt = Math.min(verdictAt, at);
    // The level comes first: `FAIL shows a warning` is a failure, and `warning: ERROR is unused` is not.
    if (at <= verdictAt || !(signal[0] & (WARNING | CHATTER))) traits |= signal[0];
  }
  return traits;
}

export function declaresFailure(traits: number): boolean {
  return (traits & (VERDICT | PASS | WARNING | CHATTER)) === VERDICT;
}

/** Whether a cleaned line reads as an error, and not as a warning, a passing test or a count of zero. */
export function readsAsError(text: string): boolean {
  return declaresFailure(traitsOf(text));
}
