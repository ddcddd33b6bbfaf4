import { MockLanguageModelV3 } from 'ai/test';
import { askAgent } from '../../examples/vercel-ai.js';
import { fetchOrders, scriptedModel } from './conversation.js';

const script = scriptedModel();
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const call = script.next(prompt.at(-1).content[0].output?.value);
    const part = call
      ? {
          type: 'tool-call',
          toolCallId: `call-${prompt.length}`,
          toolName: call.name,
          input: JSON.stringify(call.input),
        }
      : { type: 'text', text: 'done' };
    return { content: [part], finishReason: { unified: call ? 'tool-calls' : 'stop' }, usage, warnings: [] };
  },
});

await askAgent({ model, prompt: 'Find the refunds.', conversationId: 'vercel', fetchOrders });
script.check('Vercel AI SDK', 'vercel');
