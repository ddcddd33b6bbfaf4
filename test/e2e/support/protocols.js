// Each model API, as far as a harness needs it: how to send a tool call or text, and where a result comes back.
const named = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;
const plain = (data) => `data: ${JSON.stringify(data)}\n\n`;

function anthropicMessage(id, block, delta, stopReason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    named('message_start', {
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content: [], usage },
    }),
    named('content_block_start', { index: 0, content_block: block }),
    named('content_block_delta', { index: 0, delta }),
    named('content_block_stop', { index: 0 }),
    named('message_delta', { delta: { stop_reason: stopReason }, usage }),
    named('message_stop', {}),
  ];
}

export const anthropic = {
  call: (id, name, args) =>
    anthropicMessage(
      id,
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(args) },
      'tool_use',
    ),
  text: (id) =>
    anthropicMessage(id, { type: 'text', text: '' }, { type: 'text_delta', text: 'ok' }, 'end_turn'),
  result(request, id) {
    const block = request.messages.flatMap(({ content }) => content).find((item) => item.tool_use_id === id);
    const text = typeof block.content === 'string' ? block.content : JSON.stringify(block.content);
    return { text, isError: block.is_error === true };
  },
};

const responsesItem = (id, item) => [
  named('response.created', { response: { id } }),
  named('response.output_item.done', { item }),
  named('response.completed', { response: { id } }),
];

export const responses = {
  call: (id, name, args) =>
    responsesItem(id, { type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) }),
  text: (id) =>
    responsesItem(id, { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'ok' }] }),
  result: (request) => ({
    text: request.input.findLast(({ type }) => type === 'function_call_output').output,
  }),
};

/** A call's arguments are a script, and its result is what the script printed. */
export const responsesInCodeMode = {
  ...responses,
  call: (id, name, input) => responsesItem(id, { type: 'custom_tool_call', call_id: id, name, input }),
  result(request) {
    const { output } = request.input.findLast(({ type }) => type === 'custom_tool_call_output');
    return { text: typeof output === 'string' ? output : output.map(({ text }) => text).join('') };
  },
};

const geminiPart = (part) => [
  plain({ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }),
];

export const gemini = {
  call: (_id, name, args) => geminiPart({ functionCall: { name, args } }),
  text: () => geminiPart({ text: 'ok' }),
  result(request) {
    const parts = request.contents.flatMap((content) => content.parts);
    const { output, error } = parts.findLast((part) => part.functionResponse).functionResponse.response;
    return { text: output ?? error, isError: error !== undefined };
  },
};

const chatDelta = (delta, reason) => [
  plain({ choices: [{ index: 0, delta }] }),
  plain({ choices: [{ index: 0, delta: {}, finish_reason: reason }] }),
  'data: [DONE]\n\n',
];

export const chat = {
  call: (id, name, args) =>
    chatDelta(
      {
        tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
      },
      'tool_calls',
    ),
  text: () => chatDelta({ content: 'ok' }, 'stop'),
  result: (request) => ({ text: request.messages.findLast(({ role }) => role === 'tool').content }),
};
