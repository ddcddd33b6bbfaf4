import { type Account, fewFrames, gistOf, placesIn } from '../account.js';
import { anyOf } from '../pattern.js';
import { matching, type Row, rowsUntil } from '../rows.js';

// `at com.shop.Cart.load(Cart.java:6)`, perhaps with a loader or module first: `at app//com.shop…`.
const FRAME = /^\s*at (?:[\w.@-]*\/){0,2}(?<method>[^(]+)\((?:(?<file>[^:()]+):(?<line>\d+)\))?/;
// Gradle's short form: `java.lang.AssertionError at CartTest.java:4`.
const THROWN_AT = /^\s*[\w.$]+ at (?<file>[\w$.-]+):(?<line>\d+)$/;
const CAUSE = /^\s*Caused by:/;
const END_OF_MESSAGE = anyOf(FRAME, CAUSE);
// Code under the test's own `com.shop.` is the project's. Some owners have many projects.
const ROOT = /^(?:(?:org\.apache|org\.eclipse|com\.google|\w+\.github)\.[a-z]\w*\.|(?:[a-z]\w*\.){1,2})/;
// Here a name is what tells kinds apart: a bare `java.lang.NullPointerException`, or the class that is missing.
const OWN_KIND = /^[\w.$]+$|^java\.lang\.(?:NoClassDefFound|ClassNotFound|NoSuchMethod|NoSuchField).*/;
const TEST_FILE = /(?:Tests?|TestCase|Spec|IT)\.\w+:/;
const LIBRARY =
  /^(?:javax?|jakarta|jdk|sun|com\.sun|kotlinx?|scala|groovy|junit|android|androidx|io\.(?:kotest|mockk)|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|spockframework|robolectric|springframework|hibernate|gradle|apache|codehaus))\./;

/** Reads a Java or Kotlin exception. The place is where it passed through the test's class. */
export function readJvmTrace(rows: Row[], testClass: string): Account {
  const [head, ...rest] = rowsUntil(rows, END_OF_MESSAGE);
  const frames = matching(rows, FRAME);
  const simpleName = testClass.slice(testClass.lastIndexOf('.') + 1).split('$')[0];
  const inTest = frames.filter(({ groups }) => groups.method?.split(/[.$]/).includes(simpleName ?? ''));
  const root = ROOT.exec(inTest[0]?.groups.method ?? testClass)?.[0];
  const own = frames.filter(({ groups: { method = '' } }) =>
    root ? method.startsWith(root) : !LIBRARY.test(method),
  );
  const [short] = placesIn(head ? [head] : [], THROWN_AT);
  const cause = rootCause(rows);
  const causeFrame = own.find(({ at }) => at > (cause[0]?.at ?? Infinity));
  const message = head && { at: head.at, text: short ? head.text.replace(/ at \S+$/, '') : head.text };
  // AssertJ and Hamcrest start their message on the line after the exception's name.
  const [wording] = head && /^\s*[\w.$]+:$/.test(head.text) ? rest : [];
  return {
    message: wording ? { at: wording.at, text: `${head?.text} ${wording.text.trim()}` } : message,
    kindKey: OWN_KIND.exec(message?.text.trim() ?? '')?.[0],
    place: short ?? placesIn([...inTest, ...matching(own, TEST_FILE), ...own], FRAME)[0],
    details: [wording && head, ...gistOf(rest), ...cause, ...fewFrames(placesIn(own, FRAME)), causeFrame],
  };
}

function rootCause(rows: Row[]): Row[] {
  const start = rows.findLastIndex(({ text }) => CAUSE.test(text));
  if (start < 0) return [];
  // Gradle leaves `Caused by:` on a line of its own.
  const isBare = rows[start]?.text.endsWith('Caused by:');
  return rowsUntil(rows.slice(isBare ? start + 1 : start), /^\s*(?:at |\.\.\. \d)/).slice(0, 2);
}
