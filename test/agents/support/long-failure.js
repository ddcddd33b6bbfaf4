export const ERROR = "src/cart.c:42:7: error: 'discount' undeclared (first use in this function)";

const steps = (first, last) => `seq -f 'compiling module %g ... ok' ${first} ${last}`;

/** A shell script that prints over 1 MB, with the error in the middle, and exits 3. It counts its runs in `runs`. */
export const BUILD_SCRIPT = `echo ran >> runs; ${steps(1, 20_000)}; echo "${ERROR}" >&2; ${steps(20_001, 40_000)}; exit 3\n`;

/** The two commands in an excerpt's hint. */
export function hintsIn(excerpt, pattern) {
  const [read, grep] = [/`([^`\n]+ read [^`\n]+)`/, /`([^`\n]+ grep [^`\n]+)`/].map(
    (hint) => hint.exec(excerpt)[1],
  );
  return { read, grep: grep.replace('PATTERN', pattern), program: read.slice(0, read.indexOf(' read ')) };
}

const stepLines = (first) =>
  Array.from({ length: 20_000 }, (_, index) => `compiling module ${first + index} ... ok\n`);

/** What `BUILD_SCRIPT` prints. */
export const BUILD_OUTPUT = [...stepLines(1), `${ERROR}\n`, ...stepLines(20_001)].join('');

const numbered = (count, line) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');

/** A source file of 42 KB, which is just over what most harnesses show whole. */
export const SOURCE_FILE = numbered(700, (n) =>
  `export const rate${n} = lookUp(table, 'region-${n}', ${(n * 37) % 1000}.5);`.padEnd(60),
);

/** What `tsc` prints for 450 errors, each in another file. */
export const TYPE_ERRORS = numbered(
  450,
  (n) =>
    `src/views/page${n}.ts(${(n % 90) + 3},7): error TS2345: Argument of type 'Customer${n}' is not assignable to parameter of type 'AccountHolder'.`,
);
