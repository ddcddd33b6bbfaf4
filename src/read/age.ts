const UNITS: [suffix: string, seconds: number][] = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
];

/** For example `5s`, `12m` or `3d`. */
export function formatAge(sinceMs: number, nowMs = Date.now()): string {
  const seconds = Math.max(0, (nowMs - sinceMs) / 1000);
  const [suffix, unit] = UNITS.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / unit)}${suffix}`;
}
