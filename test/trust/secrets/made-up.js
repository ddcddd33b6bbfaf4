// Every secret here is made up, and put together at run time so that no scanner takes this file for a leak.
const filler = (length, alphabet = 'aB3dE5gH7jK9mN1pQ') => alphabet.repeat(length).slice(0, length);
const joined = (...pieces) => pieces.join('');

export const VALUE = 'madeup-7c1f09ab42';

/** By the name that each is masked under. */
export const TOKENS = [
  ['GitHub token', joined('gh', 'p_', filler(36))],
  ['GitHub token', joined('gh', 's_', filler(36))],
  ['GitHub token', joined('github', '_pat_', filler(22), '_', filler(59))],
  ['GitLab token', joined('gl', 'pat-', filler(20))],
  ['npm token', joined('np', 'm_', filler(36))],
  ['PyPI token', joined('py', 'pi-AgEI', filler(80))],
  ['Docker token', joined('dc', 'kr_pat_', filler(27))],
  ['Slack token', joined('xo', 'xb-1234567890-', filler(24))],
  ['Stripe key', joined('sk', '_li', 've_', filler(24))],
  ['API key', joined('sk', '-ant-api03-', filler(90))],
  ['API key', joined('sk', '-', filler(48))],
  ['Hugging Face token', joined('h', 'f_', filler(34, 'aBcDeFg'))],
  ['Google key', joined('AI', 'za', filler(35))],
  ['AWS key', joined('AK', 'IA', filler(16, 'A2B3C4D5'))],
  ['JWT', joined('ey', 'J', filler(30), '.ey', 'J', filler(700), '.', filler(43))],
];
export const GITHUB_TOKEN = TOKENS[0][1];

export const KEY_LINES = [
  ...Array.from({ length: 25 }, (_, line) => `MII${line % 10}${filler(60)}`),
  'Zq8w+Xy1==',
];
export const keyMarker = (edge) => `-----${edge} RSA ${'PRIVATE'} KEY-----`;
export const PRIVATE_KEY = [keyMarker('BEGIN'), ...KEY_LINES, keyMarker('END')];
