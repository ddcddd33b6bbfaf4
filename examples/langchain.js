// spill in a LangChain.js agent: a tool's long result is saved, and the model gets tools to read it.
import { createAgent, tool } from 'langchain';
import { createTools } from 'spill';

export function askAgent({ model, prompt, conversationId, fetchOrders }) {
  const spill = createTools({ session: conversationId });
  const readers = spill.definitions.map(({ name, description, inputSchema, handler }) =>
    tool(handler, { name, description, schema: inputSchema }),
  );
  const orders = tool(spill.wrap(fetchOrders), {
    name: 'orders',
    description: 'All orders of one day',
    schema: { type: 'object', properties: { day: { type: 'integer' } } },
  });
  const agent = createAgent({ model, tools: [orders, ...readers] });
  return agent.invoke({ messages: [{ role: 'user', content: prompt }] }, { recursionLimit: 100 });
}
