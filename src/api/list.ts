import { type ListOptions, type ListResult, listOutputs } from '../read/list-outputs.js';
import { resolveSettings } from '../settings/settings.js';

export type { ListOptions, ListResult };

/** The session's saved, running and interrupted outputs, as far as the budget holds them. */
export async function list(options: ListOptions = {}): Promise<ListResult> {
  return listOutputs(resolveSettings(options), options);
}
