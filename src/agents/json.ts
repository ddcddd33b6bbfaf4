/** The value at a path in foreign JSON, whatever its shape. */
export function valueAt(json: unknown, ...path: (string | number)[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? (value as Record<string | number, unknown>)[key]
        : undefined,
    json,
  );
}

export function textAt(json: unknown, ...path: (string | number)[]): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === 'string' ? value : undefined;
}

export function textsAt(json: unknown, ...path: (string | number)[]): string[] | undefined {
  const value = valueAt(json, ...path);
  return Array.isArray(value) ? value.map(String) : undefined;
}

export function integerAt(json: unknown, ...path: (string | number)[]): number | undefined {
  const value = valueAt(json, ...path);
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
