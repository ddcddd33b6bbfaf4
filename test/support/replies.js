export function savedPath(reply) {
  return /^Full output: (.*)$/m.exec(reply)?.[1];
}

/** The output of `seq count`. */
export function seq(count) {
  return Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');
}

const REMARK = /^\[[\d,]+ (?:lines?|failures?)\b.*\]$/;

/** An excerpt's lines by their numbers in the output, and how many it says are omitted. */
export function numberedLines(reply) {
  const shown = new Map();
  let omitted = 0;
  for (const line of reply.slice(reply.indexOf('\n\n') + 2, -1).split('\n')) {
    const gap = /^\[… lines (\d+)-(\d+) omitted/.exec(line);
    if (gap) omitted += gap[2] - gap[1] + 1;
    else if (!REMARK.test(line)) shown.set(shown.size + omitted + 1, line);
  }
  return { shown, omitted };
}
