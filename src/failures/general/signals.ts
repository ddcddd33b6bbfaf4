import { StemSearch } from '../../text/stem-search.js';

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
export const SIGN_OFF = 32768;
/** The exception that ends a traceback. It is known by its place, so no signal gives it. */
export const RAISED = 65536;

/** Patterns see no more of a line than this, so none can run away on a long one. */
export const MAX_JUDGED_LENGTH = 400;

interface Signal {
  trait: number;
  pattern: RegExp;
  /**
   * Five bytes of each thing that the pattern matches, by which the quick search finds it anywhere in an output.
   * `?` is the edge of a word, and `*` any byte. A signal without stems counts only in lines that are read anyway.
   */
  stems?: string[];
  /** The examples are the row's test, and its stems' too. */
  matches: string[];
  ignores: string[];
}

// biome-ignore format: a table
export const SIGNALS: Signal[] = [
  // The line declares a failure: by a level, a label, a mark, an exception's name or a crash.
  { trait: VERDICT, pattern: /(?<![\w/.$-])(?:ERROR|ERR|FATAL|FAIL(?:ED|URES?)?|PANIC|CRIT(?:ICAL)?|SEVERE)(?![\w/-]|\.\w)/, stems: ['error', '?err?', 'fatal', '?fail', 'panic', '?crit', '?seve'],
    matches: ['[ERROR] x', 'npm ERR! code 1', 'FATAL x', '--- FAIL: TestTax', 'PANIC x', 'CRIT x', 'SEVERE: x'], ignores: ['-DERROR=1', 'FAILED.md'] },
  { trait: VERDICT, pattern: /(?<![\w/.:-])(?:error|fatal|panic|failure|exception)(?:\[\w+\]| [a-z]{1,4}\d+)? ?(?::(?!:)|\])|^(?:npm )?error\s|\d:\d+(?: +|:)error\b/i, stems: ['error', 'fatal', 'panic', '?fail', 'excep'],
    matches: ['error[E0308]: x', 'error TS2322: x', 'panic: x', 'Failure:', 'Exception: x', 'npm error code 1', '  3:7  error  x'], ignores: ['use error::Kind'] },
  { trait: VERDICT, pattern: /\b(?:level|severity|lvl)"?[=:] ?"?(?:err|fatal|crit|panic|[56]0\b)/i, stems: ['error', '?err?', 'fatal', '?crit', 'panic', 'l":50', 'l":60'],
    matches: ['level=err msg=x', '{"severity":"CRITICAL"}', '{"level":50}', '{"level":60}'], ignores: ['level=info', '{"level":500}'] },
  { trait: VERDICT, pattern: /[✗✘✖✕❌]|^\s*(?:[×●] |not ok\b)|^E {2,}\S/, stems: ['*✗*', '*✘*', '*✖*', '*✕*', '*❌*', '?× *', '?●?', 'ot ok', '\nE   '],
    matches: ['✗ adds', '✘ adds', '✖ adds', '✕ adds', '❌ adds', ' × adds', '  ● adds', 'not ok 3', 'E   assert 1 == 2'], ignores: ['3 × 4'] },
  { trait: VERDICT, pattern: /^\s*\d+\)(?: |$)|^[EF]\d{4} /,
    matches: ['  1) adds the tax', 'E0102 10:00:00.1 main.go:3] x'], ignores: ['I0102 10:00:00.1 main.go:3] x'] },
  { trait: VERDICT, pattern: /\w(?:Error|Exception)(?::(?!:)| \[|$)(?<!\b(?:except|raise|import|class) [\w.]{1,60}:?)|^Traceback|panicked at|Segmentation fault|undefined reference/, stems: ['error', 'excep', 'aceba', 'panic', 'n fau', 'ned r'],
    matches: ['TypeError: x', 'java.io.IOException', 'Traceback (most recent call last):', "thread 'a' panicked at", 'Segmentation fault', "undefined reference to `f'"], ignores: ['except KeyError:'] },
  // It speaks of failure, in a word of its own and not as part of a name or a path.
  { trait: ERROR_WORD, pattern: /(?<![\w/.-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|assert(?:ion)?|abort(?:ed|ing)?|crash(?:ed)?)(?![\w/-]|\.\w)/i, stems: ['error', '?fail', 'fatal', 'excep', 'abort', 'crash'],
    matches: ['2 errors', 'the build failed', 'Aborted', 'the worker crashed'], ignores: ['src/errors/a.ts', 'fail-fast'] },
  { trait: TROUBLE, pattern: /\b(?:cannot|not found|no such|denied|refused|timed out|killed|out of memory|no space left)\b|^_{3,} \S.* _{3,}$/i, stems: ['canno', 't fou', 'no su', 'denie', 'refus', 'imed ', 'kille', 'f mem', 'o spa', '____ '],
    matches: ['cannot stat x', 'x: not found', 'No such file', 'Permission denied', 'Connection refused', 'timed out', 'Killed', 'out of memory', 'No space left', '____ test_tax ____'], ignores: ['skilled'] },
  { trait: TROUBLE, pattern: /\b(?:can't|could(?: no|n't)|unable to|not (?:defined|be)|does(?: no|n't)|missing|invalid|unexpected|undefined|unknown|unresolved|mismatch|illegal|exceed(?:s|ed)|must|should|please)\b|^diff /i,
    matches: ['unable to open x', 'diff --git a/x b/x'], ignores: ['invalidate the cache'] },
  // It reports that a step ended badly, so the cause is above it.
  { trait: EXIT, pattern: /\b(?:exit(?:ed|ing)?|returned)(?: with)?(?: non-zero)?(?: exit)?(?: code| status)?:? \(?[1-9]|\*\*\* .*Error \d/i, stems: ['?exit', 'urned', 'error'],
    matches: ['exit status 2', 'The command "make" exited with 2.', 'ld returned 1', 'make: *** [all] Error 1'], ignores: ['exited with 0'] },
  { trait: LOCATION, pattern: /\w\.[a-z]\w{0,7}(?::\[?\d|\(\d+[,)]|", line \d| (?:on )?line \d)|^\s+\d+:\d+ /i,
    matches: ['a.c:3', 'A.java:[3,7]', 'a.ts(3,7)', 'File "a.py", line 3', 'a.php on line 3', '  3:7  error'], ignores: ['10.0.0.1:80'] },
  { trait: COMPARISON, pattern: /\b(?:actual|received|got|want|left|right) ?:|\bexpected\b|^\s*[-+](?![-+]).|^@@ | !==? /i,
    matches: ['Received: 90', '- 85', '90 !== 85'], ignores: ['--verbose'] },
  // It continues a report: a frame, a source line, a caret, a note or a cause.
  { trait: DETAIL, pattern: /^\s*(?:at |File "|from |#\d+ |[>❯?] |\d* *\||[\^~]+$|-->|(?:= )?(?:note|help|hint):|Caused by|During handling|\.\.\. \d)|: note:/,
    matches: ['    at f (a.js:1:2)', '  3 | let a;', '    ^~~', 'Caused by: x'], ignores: ['attempt 2'] },
  { trait: RULE, pattern: /^\s*[-_=⎯─]{3}/, matches: ['=== FAILURES ==='], ignores: ['--flag'] },
  { trait: TOTALS, pattern: /\b\d+ (?:\w+ )?(?:failed|failing|failures?|errors?|problems?|passed|passing)\b|\b(?:failures|errors|failed|fail)(?:[:=] ?| )\d+(?:[,)]|$)/i,
    matches: ['3 failed, 9 passed', 'FAILED (failures=2)'], ignores: ['failed 3 times'] },
  // The rest play down whatever else the line says.
  { trait: PASS, pattern: /[✓✔√]|^\s*(?:ok|PASS(?:ED)?|--- PASS:|=== RUN|# Subtest:)\s|(?:\.\.\. ?|\s\s)(?:ok|OK|[Pp]assed|skipped)\b.{0,20}$|\s(?:PASS(?:ED)?|SKIPPED|XFAIL)\b.{0,20}$|[▀-◿]{4}|\bexit(?:ed)?(?: with)?(?: code)? 0|\(ignored\)$|(?<!not) ok$/,
    matches: ['✓ throws', 'case 3 ok', 'test error::parses ... ok', 'a.py::test_error PASSED [ 3%]'], ignores: ['not ok 3'] },
  { trait: WARNING, pattern: /(?<![\w/.-])(?:warn(?:ing)?|retrying)(?![\w/-]|\.\w)|deprecat/i,
    matches: ['npm WARN x', 'DeprecationWarning'], ignores: ['src/warning.c'] },
  { trait: CHATTER, pattern: /^(?:\$|\++) [a-z]|\b(?:INFO|DEBUG|TRACE|PASSED|SKIP(?:PED)?|XFAIL)\b|\b(?:level|severity)"?[=:] ?"?(?:info|debug|trace|[123]0\b)/,
    matches: ['$ make test', '[INFO] x', '{"level":30}'], ignores: ['for more info'] },
  // What a tool says at the end of every run: the time it took, or where to get help.
  { trait: SIGN_OFF, pattern: /^(?:\[\w+\]|npm \S+|[>*#ℹ])?\s*(?:$|-> \[Help|\[Help \d|To see the full|Re-?run |Run with |For more information|Get more help|Please refer to|After correcting|mvn <|A complete log|This is probably not|Duration |duration_ms|Time: |Ran all test|-{20})/,
    matches: ['[ERROR] Re-run Maven using the -X switch', 'npm error A complete log of this run', '   Duration  2.35s', '[ERROR]'], ignores: ['[ERROR] Failed to execute goal'] },
  { trait: LOGGED, pattern: /^.{0,24}\d\d:\d\d:\d\d/, matches: ['2027-01-02 10:00:00 x'], ignores: ['a.c:10:20: x'] },
  { trait: LIBRARY, pattern: /node_modules\/|[( ]node:|\(internal\/|(?:site|dist)-packages\/|\/lib\/python\d|\/gems\/|\/rustc\/|\/usr\/(?:local\/)?(?:lib|include|go)\/|\bat (?:java|jdk|sun|scala|org\.junit|org\.apache\.maven|org\.gradle)\./,
    matches: ['at f (node_modules/a/b.js:1:2)', 'at org.junit.Assert.fail(Assert.java:89)'], ignores: ['at f (src/a.js:1:2)'] },
];

const RED_STEMS = ['\x1b[31m', '\x1b[31;', '\x1b[91m', '1;31m', '0;31m'];
/** `m` ends a colour, `K` an erasure, and the last two the lines of a box. */
const WORD_EDGES = ' \n\r\t\x1bmK[](<>"\'=:*|#!,;+{})\x80\x82';

/** Finds the lines that may raise an alarm, in raw bytes. */
export const ALARMING_STEMS = new StemSearch(
  [...new Set(SIGNALS.flatMap(({ stems = [] }) => stems)), ...RED_STEMS],
  WORD_EDGES,
);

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
    const { trait, pattern } = SIGNALS[row] as Signal;
    const at = judged.search(pattern);
    if (at < 0) continue;
    if (trait === VERDICT) verdictAt = Math.min(verdictAt, at);
    // The level comes first: `FAIL shows a warning` is a failure, and `warning: ERROR is unused` is not.
    if (at <= verdictAt || !(trait & (WARNING | CHATTER))) traits |= trait;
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
