// spill in a Vercel AI SDK agent: a tool's long result is saved, and the model gets tools to read it.
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { createTools } from 'spill';

export function askAgent({ model, prompt, conversationId, fetchOrders }) {
  const spill = createTools({ session: conversationId });
  const readers = spill.definitions.map(({ name, description, inputSchema, handler }) => [
    name,
    tool({ description, inputSchema: jsonSchema(inputSchema), execute: handler }),
  ]);
  const orders = tool({
    description: 'All orders of one day',
    inputSchema: jsonSchema({ type: 'object', properties: { day: { type: 'integer' } } }),
    execute: spill.wrap(fetchOrders),
  });
  return generateText({
    model,
    prompt,
    tools: { orders, ...Object.fromEntries(readers) },
    stopWhen: stepCountIs(50),
  });
}
