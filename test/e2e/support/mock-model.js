import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A model that makes one tool call for each step, and keeps what came back. A step is a shell line,
 * `{ tool, args }`, or a function from the results so far to either.
 */
export async function startMockModel({ protocol, shellCall }, steps) {
  const results = [];
  const errors = [];
  let calls = 0;
  let requests = 0;

  async function answer(request) {
    requests++;
    // Requests without tools are side tasks, such as naming the session.
    const hasTools = request.tools?.length || request.input?.some(({ type }) => type === 'additional_tools');
    if (!hasTools) return protocol.text(`text_${requests}`);
    if (results.length < calls) results.push(protocol.result(request, `call_${calls}`));
    if (calls === steps.length) return protocol.text(`text_${requests}`);
    const planned = steps[calls++];
    const step = typeof planned === 'function' ? await planned(results) : planned;
    const { tool, args } = typeof step === 'string' ? shellCall(step) : step;
    return protocol.call(`call_${calls}`, tool, args);
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method !== 'POST') return response.writeHead(404).end();
    const events = await answer(JSON.parse(body)).catch((error) => {
      errors.push(error);
      return protocol.text('failed');
    });
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, results, errors };
}
