import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const TURNS = 20;
const ORDERS = 4000;
const MAX_RESULT_BYTES = 8200;

const noteOf = (day) => `refund ${day * 7919}`;

/** Day 2 throws, with a message as long as a result. */
export async function fetchOrders({ day }) {
  const orders = Array.from({ length: ORDERS }, (_, id) => ({
    id,
    note: id === ORDERS / 2 ? noteOf(day) : 'paid',
  }));
  if (day === 2) throw new Error(orders.map((order) => JSON.stringify(order)).join('\n'));
  return orders;
}

/**
 * A model that fetches a day's orders, searches the result, reads the line that it found, and goes on to the next day.
 * `next` takes the last tool result, and gives the next call or, after the last turn, nothing.
 */
export function scriptedModel() {
  const readBack = [];
  let turn = 0;
  let ref;
  return {
    next(result = '') {
      assert.ok(
        Buffer.byteLength(result) <= MAX_RESULT_BYTES,
        `a result of ${result.length} characters reached the model`,
      );
      assert.doesNotMatch(result, /`spill /, 'a hint names a shell command');
      const [day, step] = [Math.floor(turn / 3), turn++ % 3];
      if (step === 0 && day > 0) readBack.push(result.includes(noteOf(day - 1)));
      if (turn > TURNS + 1) return undefined;
      if (step === 0) return { name: 'orders', input: { day } };
      if (step === 2) return { name: 'spill_read', input: { ref, lines: /^(\d+):/m.exec(result)[1] } };
      const hint = JSON.parse(/spill_grep\((\{.*?\})\)/.exec(result)[1]);
      ref = hint.ref;
      return { name: 'spill_grep', input: { ...hint, pattern: 'refund' } };
    },
    check(name, session) {
      const saved = readdirSync(join(process.env.SPILL_DIR, session)).filter((file) => file.endsWith('.txt'));
      assert.deepEqual(readBack, Array(7).fill(true));
      assert.equal(saved.length, 7);
      console.log(`${name}: ${turn - 1} tool calls, and each of ${saved.length} long results was read back.`);
    },
  };
}
