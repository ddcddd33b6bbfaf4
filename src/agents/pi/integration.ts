import { join } from 'node:path';
import type { Integration } from '../install/integration.js';
import { pluginFile, runWithPlugin } from '../install/plugin.js';
import { EXTENSION_NAME, piFolder } from './locations.js';

const EXTENSION = `export default (pi) =>
  pi.on('tool_result', async (event, context) => {
    // A call with a parent comes from a script, which may parse the output.
    if (event.toolName !== 'bash' || event.parentToolCallId || seen.has(event)) return;
    seen.add(event);
    const { text } = await ask({
      cwd: context.cwd,
      sessionId: context.sessionManager?.getSessionId?.(),
      input: event.input,
      content: event.content,
      isError: event.isError,
      fullOutputPath: event.details?.fullOutputPath,
      exitCode: event.structuredContent?.exit_code,
    });
    if (text) return { content: [{ type: 'text', text }] };
  });
`;

const REHEARSAL = `
  const details = { fullOutputPath: 'sample.txt' };
  const event = { toolName: 'bash', content: [{ text: '' }], details, structuredContent: { exit_code: 3 } };
  const result = await plugin.default({ on: (_, handle) => handle(event, { cwd: '.' }) });
  console.log(result?.content[0].text);`;

export function describe(project: string | undefined): Integration {
  const target = join(piFolder(project), 'extensions', EXTENSION_NAME);
  return {
    target,
    files: [pluginFile('pi', target, EXTENSION)],
    nextStep: `It applies from the next start of pi${project ? ', if this folder is trusted' : ''}.`,
    rehearse: (stage) => runWithPlugin(stage, target, REHEARSAL),
  };
}
