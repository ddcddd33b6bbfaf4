// What the lines of each kind of output look like. These choose a reply's form, never what may be found in the output.

/** `1256 passing`, `Ran 40 tests`, `BUILD SUCCESS`, `✓ built in 2s`, ``Finished `dev` profile``, `added 90 packages` */
export const CLOSES_WELL =
  /\b\d+ (?:tests? |specs? )?(?:passed|passing)\b|\b0 (?:failures|failed|FAILED)\b|^OK(?: \(.*)?$|^Ran \d+ tests? in|^[#ℹ] (?:pass \d|fail 0)|^ok\s+\S+\s+(?:[\d.]+s|\(cached\))|^PASS$|^Passed! |BUILD SUCCE|^Build succeeded|\b[Bb]uilt (?:in \d|target )|[Cc]ompiled successfully|^\s*Finished .* in \d|^Successfully (?:built|installed|tagged)|^added \d+ packages|^Done in \d/;
/** `✓ adds`, `ok 12 - adds`, `test_add PASSED`, `test add ... ok`, `a.py .... [ 10%]` */
export const PASSING_TEST =
  /^\s*(?:[✓✔√] |ok\s|PASS\b|--- PASS|=== RUN|# Subtest|\[ +(?:RUN|OK) +\])|\s(?:PASSED|\.\.\. ok|Passed +[\d.]+ sec)\b|\.{3} *\[ *\d+%\]$/;
/** `[ 12%] …`, `[3/90] …`, `Compiling serde`, `CC cart.o`, `gcc -c cart.c`, `Get:3 http…`, `> Task :jar` */
export const PROGRESS =
  /^\s*(?:\[ *\d+(?:%|\/\d+)\]|(?:\[\w+\] )?(?:[A-Za-z][a-z-]{2,}ing|Downloaded|Compiled|Installed|Built)\b(?! *[,:=(])|(?:CC|CXX|LD|AR|AS|GEN|CCLD)\s|(?:\S*\/)?(?:gcc|g\+\+|cc|c\+\+|clang\S*|libtool:|make\[\d+\]:) |(?:Get|Hit):\d|> Task |#\d+ (?:\[|DONE|CACHED|sha256)|npm (?:http|info) |Requirement already)/;
/** `10:00:01 INFO …`, `{"level":30,…`, `"GET / HTTP/1.1" 200`, `GET /cart 200 3ms`, `host sshd[812]: `, klog's `I0104 10:00:01` */
export const LOG_ENTRY =
  /^.{0,60}?\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|LOG)\b.*\d\d:\d\d:\d\d|^.{0,40}\d\d:\d\d:\d\d.{0,60}?(?:\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|LOG|INF|DBG)\b|\[(?:info|debug|notice|warn|error)\]|\w\[\d+\]: )|\b(?:level|severity|lvl)"?[=:] ?"?(?:[1-6]0\b|[Tt]race|[Dd]ebug|[Ii]nfo|[Nn]otice|[Ww]arn|[Ee]rr|[A-Z]{3})|\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) +"?\/.* [1-5]\d\d\b|^[IWE]\d{4} \d\d:|^(?:INFO|DEBUG)\b/;
/** A time and then words. Not git's dates, which end in a zone, or a listing's, which a size follows. */
export const TIMED_ENTRY = /^\[?(?:[\w/-]+[ T]+){0,3}\d\d:\d\d:\d\d[\d.,:Z+-]*\]? +(?![+-]?\d+ )\S+ \S/;
/** Tried on raw text: a runner's timestamps or section marks, for GitHub, Azure, Travis, GitLab, Jenkins and Buildkite. */
export const CI_LOG =
  /^(?:\xef\xbb\xbf)?(?:##\[(?:group|section)\]|travis_(?:fold|time):|(?:\x1b\[0K)?section_start:|\[Pipeline\] |\x1b_bk;t=|(?:[^\t\n]+\t[^\t\n]+\t\S{0,3})?\d{4}-[\d-]{5}T[\d:]{8}\.\d{7}Z )/m;
/** `##[error]Process completed with exit code 1.`, `make: *** [all] Error 2`, `BUILD FAILED`, `3 failed` */
export const ENDS_BADLY =
  /^##\[error\]|^ERROR: Job failed|^Finished: FAILURE|^The (?:job exceeded|build has been terminated)|^Found [1-9]\d* errors?|\b(?:exited|failed) with (?:exit )?(?:code |status )?\(?[1-9]|\*\*\* .*Error \d|BUILD FAIL|^npm (?:ERR!|error) |^FAIL(?:ED|URES)?\b|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|exceptions?)\b/;

/** Eight words in a row, or markup. */
export const PROSE = /^\s*(?:<[a-z/!]|(?:["(]?[A-Za-z][A-Za-z'-]*[",.:;)]{0,2} +){8})/;
