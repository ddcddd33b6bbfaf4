// A harness's loop with large tool results: 100 turns, four results of 5 MB in each. Run it after `npm install`:
//   node examples/agent-loop.js [turns]
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { budgetForContext, createSpillWriter, endRun, excerpt, read } from 'spill';

const TURNS = Number(process.argv[2] ?? 100);
const TOOLS_PER_TURN = 4;
const RESULT_BYTES = 5 * 1024 * 1024;

const writer = createSpillWriter();
const runId = `example-${process.pid}-${Date.now()}`;
const budget = budgetForContext(8000);

const page = Array.from({ length: 500 }, (_, row) => `row ${row}: a record that the server returned\n`).join(
  '',
);

/** Stands for a call to an MCP server. */
async function callTool(callId) {
  return `result of ${callId}\n${page.repeat(Math.ceil(RESULT_BYTES / page.length))}`;
}

async function useTool(callId) {
  const reply = await excerpt(await callTool(callId), {
    writer,
    session: runId,
    call: callId,
    budget,
    exitCode: 0,
    trust: 'mcp-derived',
    source: { kind: 'mcp', server: 'records' },
  });
  assert(reply.text.includes(`result of ${callId}\n`));
  assert(Buffer.byteLength(reply.text) <= budget * 4, 'a result went over the budget');
  return reply;
}

const conversation = [];
let status = 'failed';
try {
  for (let turn = 1; turn <= TURNS; turn++) {
    const callIds = Array.from({ length: TOOLS_PER_TURN }, (_, tool) => `turn${turn}-tool${tool}`);
    conversation.push(...(await Promise.all(callIds.map(useTool))));
  }
  // The model asks for more of the latest result, which is still untrusted.
  const more = await read(conversation.at(-1).path, { offset: 5000, budget });
  assert.equal(more.producerTrustClass, 'mcp-derived');
  status = 'completed';
} finally {
  await endRun(writer, runId, status);
}

assert(!existsSync(join(writer.artifactRoot, runId)), "the run's files were not cleared");
const largest = Math.max(...conversation.map(({ text }) => Buffer.byteLength(text)));
console.log(
  `${conversation.length} results of 5 MB; the largest reply took ${largest} of ${budget * 4} bytes.`,
);
console.log("The run's files are cleared.");
