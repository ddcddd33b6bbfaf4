import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { findFormats } from './formats.js';
import type { Secret } from './mask.js';

// API_KEY, PGPASSWORD, MYSQL_PWD, npm_config__authToken, AWS_SECRET_ACCESS_KEY, JWT_SECRET_V2, --client-secret
const SECRET_NAME =
  /(?:TOKEN|SECRETS?|PASSW(?:OR)?D|PASSPHRASE|CREDENTIALS?|APIKEY|SSHPASS|(?:^|_)(?:PASS|AUTH|PAT|DSN|WEBHOOK(?:_URL)?)$|_PWD|_KEY)(?:_|\d*$)/;
// About a secret, but not one: TOKEN_FILE, SECRET_NAME, SSH_PUBLIC_KEY, CACHE_KEY, GIT_CONFIG_KEY_0
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|NAME|IDS?|ARN|TYPE|HELPER|STORE|PROVIDER|ENDPOINT|HOST|UR[IL]|COMMAND|CMD|USER(?:NAME)?|HEADER|PREFIX|TTL|ALIAS|ALGORITHM|VERSION|REGION)$|(?:PUBLIC|PUBLISHABLE|CACHE|CONFIG|SORT|PRIMARY|PARTITION|PROJECT|PLAN|OBJECT|ROUTING|IDEMPOTENCY)_KEY/;
// Masking these would blot out ordinary text: `postgres`, `Changeme`, `12345678`, `true`.
const ORDINARY_VALUE = /^(?:[\s\S]{0,7}|[A-Z]?[a-z]{1,13}|[A-Z]{1,13}|\d{1,11})$/;

export function isSecretName(name: string): boolean {
  const words = name.toUpperCase().replaceAll('-', '_');
  return SECRET_NAME.test(words) && (!ABOUT_A_SECRET.test(words) || words.endsWith('WEBHOOK_URL'));
}

// GOOGLE_APPLICATION_CREDENTIALS and many an SSH_KEY name a file.
export const isFile = (value: string) => isAbsolute(value) && existsSync(value);

/** Whether a value can be masked wherever it stands. */
export const isDistinctive = (value: string): boolean => !ORDINARY_VALUE.test(value);

const nameOf = (variable: string) => `$${variable.replace(/\W/g, '_').slice(0, 60)}`;

/** The values of variables whose names mark them as secret, and the passwords in any variable's URL. */
export function secretsInEnvironment(env: NodeJS.ProcessEnv): Secret[] {
  const secrets: Secret[] = [];
  for (const [variable, value = ''] of Object.entries(env)) {
    if (typeof value !== 'string' || value.length < 8) continue;
    if (isSecretName(variable) && !isFile(value)) secrets.push({ name: nameOf(variable), value });
    else if (value.includes('://') && value.includes('@'))
      for (const { start, end } of findFormats(value))
        secrets.push({ name: nameOf(variable), value: value.slice(start, end) });
  }
  return secrets.filter(({ value }) => isDistinctive(value));
}
