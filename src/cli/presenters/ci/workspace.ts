import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { bestEffort } from '../../../errors.js';

const DEPENDENCY = /(?:^|\/)(?:node_modules|site-packages|vendor|\.cargo)\//;
const GIT_TIMEOUT_MS = 5000;

/** The checkout that a job runs in. */
export class Workspace {
  private readonly root: string;
  private readonly cwd: string;

  /** `cwd` is where the command ran. */
  constructor(root: string, cwd: string) {
    this.root = root;
    this.cwd = cwd;
  }

  /** The path from the root, as GitHub takes it, of a file that a tool named. Undefined unless it is the project's own. */
  find(named: string): string | undefined {
    const exact = [this.cwd, this.root].map((folder) => resolve(folder, named)).find(isFile);
    const path = exact ? relative(this.root, exact).replaceAll(sep, '/') : this.findByEnd(named);
    return path && !path.startsWith('../') && !isAbsolute(path) && !DEPENDENCY.test(path) ? path : undefined;
  }

  // A JVM's frames and Go's tests give a name with no folder, and a monorepo's tasks a path from their package.
  private findByEnd(named: string): string | undefined {
    if (!/^\w[\w./@ -]*$/.test(named)) return undefined;
    const options = { cwd: this.root, encoding: 'utf8', timeout: GIT_TIMEOUT_MS } as const;
    const paths = spawnSync('git', ['ls-files', '-z', '--', `*/${named}`], options)
      .stdout?.split('\0')
      .slice(0, -1);
    return paths?.length === 1 && isFile(resolve(this.root, paths[0] as string)) ? paths[0] : undefined;
  }
}

function isFile(path: string): boolean {
  return bestEffort(() => statSync(path).isFile()) === true;
}
