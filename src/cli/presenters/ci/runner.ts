import { isAgent } from '../../audience.js';

/** The CI service that reads this process's output. An agent inside a job reads it itself, and has no use for a runner's commands. */
export function ciRunner(env: NodeJS.ProcessEnv): 'github' | 'gitlab' | undefined {
  if (isAgent(env)) return undefined;
  if (env.GITHUB_ACTIONS === 'true') return 'github';
  return env.GITLAB_CI === 'true' ? 'gitlab' : undefined;
}
