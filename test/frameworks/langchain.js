import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from 'langchain';
import { askAgent } from '../../examples/langchain.js';
import { fetchOrders, scriptedModel } from './conversation.js';

const script = scriptedModel();

class MockModel extends BaseChatModel {
  _llmType() {
    return 'mock';
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    const call = script.next(messages.at(-1).text);
    const calls = call ? [{ id: `call-${messages.length}`, name: call.name, args: call.input }] : [];
    return { generations: [{ text: '', message: new AIMessage({ content: '', tool_calls: calls }) }] };
  }
}

await askAgent({
  model: new MockModel({}),
  prompt: 'Find the refunds.',
  conversationId: 'langchain',
  fetchOrders,
});
script.check('LangChain.js', 'langchain');
