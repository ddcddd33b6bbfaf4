import { isDistinctive, isFile, isSecretName } from './environment.js';
import { findFormats } from './formats.js';
import { type Secret, type SecretSpan, withMasks } from './mask.js';

// API_KEY=v, --password=v, ?access_token=v; 'X-Api-Key: v', "password":"v"; --token v; and curl's -u user:v
const NAMED_VALUE =
  /(?<![\w-])(?:(-{0,2}\w[\w-]{0,80})(=|": ?|: )|(--\w[\w-]{0,80}) {1,8}|(?:-u|--user) ['"]?[^\s:'"]{1,80}:)/g;
// Other options that speak of secrets are switches, and the next word is not theirs: --password-stdin, --no-token
const TAKES_A_SECRET =
  /^--(?!no-|ask-|show-|skip-|use-|with).*(?:token|secret|passw(?:or)?d|passphrase|(?:api|access|secret)-?key)$/i;
// A quote inside single quotes is spelt '\''.
const VALUE = /'((?:[^']|'\\''){1,8000})'|"([^"]{1,8000})"|([^\s'"&;|<>()]{1,8000})/y;
const REST_OF_QUOTED_WORD = /((?:'\\''|[^'])+)/y;
// `$TOKEN` is no secret until a shell expands it; `--token --verbose` has no value; `-u 1000:1000` is a group.
const NO_SECRET = /^(?:\$[A-Za-z_{(]|\$$|`|--|\[masked|\d{1,7}$|.{1,3}$|true$|false$)/;

/** A shell line as it may be stored and shown, and the secrets that were taken out of it. */
export function maskCommand(line: string, known: Secret[]): { masked: string; secrets: Secret[] } {
  const spans = [...namedValues(line), ...findFormats(line)];
  const secrets = spans.map(({ name, start, end }) => ({
    name,
    value: line.slice(start, end).replaceAll("'\\''", "'"),
  }));
  const distinctive = secrets.filter(({ value }) => isDistinctive(value));
  const repeats = distinctive.flatMap((secret) => occurrences(line, secret));
  const fromElsewhere = known.flatMap((secret) => occurrences(line, secret));
  return { masked: withMasks(line, [...fromElsewhere, ...spans, ...repeats]), secrets: distinctive };
}

function namedValues(line: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { 0: lead, 1: assigned, 2: sign, 3: option, index } of line.matchAll(NAMED_VALUE)) {
    const name = (assigned ?? option)?.replace(/^-+/, '') ?? 'password';
    const isSecret = option ? TAKES_A_SECRET.test(option) : isSecretName(name);
    if (!isSecret || index < (spans.at(-1)?.end ?? 0)) continue;
    const isVariable = /^[A-Z_\d]+$/.test(name);
    const pattern = sign === '=' && startsQuotedWord(line, index) ? REST_OF_QUOTED_WORD : VALUE;
    pattern.lastIndex = index + lead.length;
    const match = pattern.exec(line);
    const value = match?.slice(1).find(Boolean);
    if (!match || !value || NO_SECRET.test(value) || isFile(value)) continue;
    // After a colon may come prose: grep 'token: expired'
    if (sign === ': ' && !isDistinctive(value)) continue;
    const start = match.index + match[0].indexOf(value);
    spans.push({ name: isVariable ? `$${name}` : name, start, end: start + value.length });
  }
  return spans;
}

/** True for the argument in `env 'API_KEY=two words' make`, and false for the script in `sh -c 'API_KEY=v make'`. */
function startsQuotedWord(line: string, index: number): boolean {
  return line[index - 1] === "'" && !/-\w{0,3}c '$/.test(line.slice(Math.max(0, index - 8), index));
}

function occurrences(line: string, { name, value }: Secret): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const form of new Set([value, value.replaceAll("'", "'\\''")]))
    for (let at = line.indexOf(form); at >= 0; at = line.indexOf(form, at + form.length))
      spans.push({ name, start: at, end: at + form.length });
  return spans;
}
