import type { SecretSpan } from './mask.js';

interface SecretFormat {
  name: string;
  /** Its one group is the secret. Every repeat is bounded, so the time is linear. */
  pattern: RegExp;
  /** Every match holds one of these five-byte stems. `?` is a letter, a digit or the start of a colour; `*` is any byte. */
  stems: string[];
}

/** Formats that no ordinary word or hash has. Each example is cut short, so that no scanner takes it for real. */
const FORMATS: SecretFormat[] = [
  // ghp_16C7e4…, github_pat_11ABC…
  {
    name: 'GitHub token',
    pattern: /(gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{30,255})/,
    stems: ['ghp_?', 'gho_?', 'ghu_?', 'ghs_?', 'ghr_?', 'b_pat'],
  },
  // glpat-x7Kq…
  {
    name: 'GitLab token',
    pattern: /(gl(?:pat|rt|cbt|dt|ptt)-[\w-]{20,255}(?:\.\w{2,16}){0,2})/,
    stems: ['glpat', 'glrt-', 'glcbt', 'gldt-', 'glptt'],
  },
  // npm_a1B2…, but not npm_config_cache
  { name: 'npm token', pattern: /(npm_[A-Za-z0-9]{36})\b/, stems: ['npm_?'] },
  // pypi-AgEIcHlw…
  { name: 'PyPI token', pattern: /(pypi-Ag[\w-]{40,1000})/, stems: ['pi-Ag'] },
  // dckr_pat_Zx…
  { name: 'Docker token', pattern: /(dckr_[po]at_[\w-]{24,100})/, stems: ['dckr_'] },
  // xoxb-1234-…, hooks.slack.com/services/T0…/B0…/…
  {
    name: 'Slack token',
    pattern: /((?:xox[abpr]|xapp)-\d[\w-]{18,255}|(?<=hooks\.slack\.com\/services\/)T[\w/]{30,100})/,
    stems: ['xoxa-', 'xoxb-', 'xoxp-', 'xoxr-', 'xapp-', 's.sla'],
  },
  // sk_live_51H…
  { name: 'Stripe key', pattern: /([sr]k_live_[A-Za-z0-9]{16,255})/, stems: ['k_liv'] },
  // sk-ant-api03-…, sk-proj-…, sk-9fK2…, but not task-0a1b… or sk-learn-compatible-…
  {
    name: 'API key',
    pattern: /\b(sk-(?:(?:ant|proj|svcacct|admin|or-v1)-[\w-]{20,255}|[A-Za-z0-9]{32,255}))/,
    stems: ['*sk-?'],
  },
  // hf_AbCd…
  { name: 'Hugging Face token', pattern: /\b(hf_[A-Za-z]{34})\b/, stems: ['*hf_?'] },
  // AIzaSyD…
  { name: 'Google key', pattern: /\b(AIza[A-Za-z0-9][\w-]{34})(?![\w-])/, stems: ['AIza?'] },
  // AKIA2E0A…
  { name: 'AWS key', pattern: /\b(A[KS]IA[A-Z0-9]{16})\b/, stems: ['AKIA?', 'ASIA?'] },
  // eyJhbGciOi….eyJzdWIi….SflKx…
  {
    name: 'JWT',
    pattern: /(?<![\w-]{3})(eyJ[\w-]{8,2000}\.eyJ[\w-]{8,4000}\.[\w-]{16,1400})/,
    stems: ['.eyJ?'],
  },
  // What `curl -v` prints: Authorization: Bearer 8f3k…, but not Authorization: Bearer $TOKEN
  {
    name: 'credentials',
    pattern:
      /(?:[Aa]uthorization|AUTHORIZATION)["']?: ["']?(?:[Bb]earer|[Bb]asic|[Tt]oken) (?![A-Za-z_-]{1,20}(?![\w.~+/=-]))([\w.~+/=-]{12,4000})/,
    stems: ['horiz'],
  },
  // postgres://app:s3cret@db, but not a placeholder such as ://app:***@, ://app:$PASS@ or ://app:password@
  {
    name: 'password',
    pattern:
      /:\/\/[^\s/:"'<>[\]\\]{0,128}:(?!(?:\*+|\$[A-Z_]+|%[sv]|x+|X+|pass(?:word)?)@)([^\s/"'`<>[\]{}\\]{1,255})@(?=[\w[])/,
    stems: [],
  },
];

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const KEY_NAME = 'private key';
export const FORMAT_NAMES = [...FORMATS.map(({ name }) => name), KEY_NAME];
export const FORMAT_STEMS = [...FORMATS.flatMap(({ stems }) => stems), 'KEY--', 'KEY B'];
/** A private key of 8,192 bits, with a timestamp on each line. Everything else is much shorter. */
export const MAX_FORMAT_BYTES = 12 * 1024;

const ANY_FORMAT = new RegExp(
  [...FORMATS.map(({ pattern }) => pattern.source), KEY_HEADER.source].join('|'),
  'g',
);

/** Most commands and lines fail this test, and so spare compiling and running the long pattern. */
const MAY_HOLD_FORMAT = /[\w-]{20}|@|eyJ|horiz|HORIZ|slack|-BEGIN/;

/** The secrets of a well-known format in text without colours. */
export function findFormats(text: string): SecretSpan[] {
  if (!MAY_HOLD_FORMAT.test(text)) return [];
  const spans: SecretSpan[] = [];
  ANY_FORMAT.lastIndex = 0;
  for (let match = ANY_FORMAT.exec(text); match; match = ANY_FORMAT.exec(text)) {
    const group = match.findIndex((value, position) => position > 0 && value !== undefined);
    const format = FORMATS[group - 1];
    if (format) {
      const value = match[group] as string;
      const start = match.index + match[0].lastIndexOf(value);
      spans.push({ name: format.name, start, end: start + value.length });
    } else spans.push(...keyLines(text, ANY_FORMAT.lastIndex));
  }
  return spans;
}

// A key's lines may follow a runner's prefix, or be joined by spaces or by JSON's `\n`.
const FULL_KEY_LINE = /((?:(?!-----)[\s\S]){0,200}?)(?<!\\)((?:[A-Za-z0-9+/]|\\\/){60,8000}={0,2})/y;
const LAST_KEY_LINE =
  /([\s\S]{1,200}?)(?<!\\)([A-Za-z0-9+/]{2,59}={0,2})(?:(?:\r?\n|\\n)[\s\S]{0,200}?|(?<=\w \S+) )-----END/y;

/** The lines of base64 after a private key's header. A message that only quotes the header has none. */
function keyLines(text: string, afterHeader: number): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let at = afterHeader;
  const take = (line: RegExp) => {
    line.lastIndex = at;
    const [, before = '', value] = line.exec(text) ?? [];
    if (!value || before.includes('-----')) return false;
    at += before.length + value.length;
    return spans.push({ name: KEY_NAME, start: at - value.length, end: at });
  };
  while (at < afterHeader + MAX_FORMAT_BYTES && take(FULL_KEY_LINE));
  if (spans.length > 0) take(LAST_KEY_LINE);
  return spans;
}
