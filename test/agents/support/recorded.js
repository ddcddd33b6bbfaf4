import { readFileSync } from 'node:fs';

/** A harness's recorded payloads, by case, with each `{{NAME}}` filled in. */
export function recorded(harness, values = {}) {
  const json = readFileSync(new URL(`../../fixtures/agents/${harness}.json`, import.meta.url), 'utf8');
  return JSON.parse(json, (_, value) =>
    typeof value === 'string' ? value.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name] ?? name) : value,
  );
}
