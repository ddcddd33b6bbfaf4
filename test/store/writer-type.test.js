import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { PROJECT, sandbox } from '../support/sandbox.js';

test("the writer fits a host whose fields are plain `string` and `unknown`, as Graphorin's are", () => {
  const box = sandbox();
  box.write(
    'host.mts',
    `import { createSpillWriter } from ${JSON.stringify(join(PROJECT, 'dist/types/index.js'))};
    interface Result {
      readonly runId: string; readonly toolCallId: string; readonly extension: string; readonly body: string;
      readonly sensitivityTier?: string; readonly producerTrustClass?: string; readonly producerSource?: unknown;
      readonly imperativePatternsPresent?: boolean;
    }
    export const writer: {
      readonly artifactRoot: string;
      write: (result: Result) => Promise<{ readonly path: string; readonly bytes: number }>;
      clear?: (runId: string) => Promise<void>;
      sweep?: (ttlMs: number) => Promise<number>;
    } = createSpillWriter();`,
  );
  const types = ['--types', 'node', '--typeRoots', join(PROJECT, 'node_modules/@types')];
  const args = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', ...types, 'host.mts'];

  const { stdout, exitCode } = execaSync('tsc', args, {
    cwd: box.cwd,
    localDir: PROJECT,
    preferLocal: true,
    reject: false,
  });

  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});
