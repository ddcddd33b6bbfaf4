import { packageFile } from '../../src/package-files.js';
import { seededRandom } from '../random.js';
import { GIB, generated, MB, withoutColour, writeInput } from './inputs.js';
import { FLAT, heading, report } from './report.js';
import type { Job, Rig } from './rig.js';

const TEE = 'cat | tee file | tail';
const PATTERN = 'panic|fatal|timed out';

export function benchCapture(rig: Rig, log: Buffer): void {
  heading('Capture');
  const file = writeInput(rig.path('input'), log, GIB);
  const copy: Job = { ...rig.teeAndTail(file), argv: ['sh', '-c', `cat ${file} | cat > copy`] };
  const piped: Job = {
    ...rig.capture(file),
    argv: ['sh', '-c', `cat ${file} | "$@"`, 'sh', ...rig.spill().argv],
  };
  const throughLibrary = 'import(process.argv[1]).then(({ run }) => run(["cat", process.argv[2]]))';
  const inHost: Job = {
    ...rig.capture(file),
    argv: [process.execPath, '-e', throughLibrary, packageFile('dist/index.js'), file],
  };
  const [tee, limit, passing, failing, stdin, library] = rig.compare(
    [rig.teeAndTail(file), copy, rig.capture(file), rig.capture(file, 1), piped, inHost],
    9,
    // A job is quicker or slower by how lately the one before it freed its memory.
    seededRandom(1),
  );
  report('cat | cat > file, 1 GiB (the limit)', limit, TEE, tee);
  report('1 GiB', passing, TEE, tee, { ratio: 0.75, goal: 0.5, ...FLAT });
  report('1 GiB, failing', failing, TEE, tee, { ratio: 1.3, goal: 0.8, ...FLAT });
  report('1 GiB on standard input', stdin, TEE, tee, FLAT);
  report("1 GiB through the library's run", library, TEE, tee);

  writeInput(file, generated('one huge line'), 700 * MB);
  // `tail` would hold the whole line.
  const [lineCopy, line] = rig.compare([copy, rig.capture(file, 1)], 3);
  report('700 MB without a newline, failing', line, 'cat | cat > file', lineCopy, FLAT);

  for (const writes of [100_000, 1_000_000]) {
    const writer = `perl -e '$| = 1; print "x\\n" for 1..${writes}'`;
    const [direct, spilled] = rig.compare(
      [rig.shell(`${writer} | tee copy | tail`), rig.spill('-c', writer)],
      3,
    );
    report(`${writes.toLocaleString('en')} tiny writes`, spilled, 'tee file | tail', direct, FLAT);
  }
  rig.remove('input', 'store', 'copy');
}

export function benchReading(rig: Rig, log: Buffer): void {
  heading('Reading 1 GiB');
  for (const [name, content, ratio, goal] of [
    ['plain', withoutColour(log), 0.7, 0.4],
    ['coloured', log, 1.5, 1],
  ] as const) {
    const file = writeInput(rig.path('input'), content, GIB);
    const { lines } = JSON.parse(
      rig.once({ ...rig.capture(file), ...rig.spill('--json', 'cat', file) }).stdout,
    );
    const [gnu, ours] = rig.compare(
      [{ argv: ['grep', '-aciE', PATTERN, file] }, rig.spill('grep', '-c', '-i', PATTERN)],
      3,
    );
    report(`grep -c -i, ${name}`, ours, 'GNU grep', gnu, { ratio, goal, ...FLAT });
    if (name === 'plain') continue;
    for (const offset of [1, lines >> 1, lines - 10]) {
      const [node, page] = rig.compare([rig.emptyNode, rig.spill('read', '--offset', String(offset))], 21);
      report(`read --offset ${offset}`, page, 'node -e 0', node, { ratio: 2.3, goal: 1.7, ...FLAT });
    }
  }
  const zeros = (bytes: number) => {
    rig.once(
      rig.capture(writeInput(rig.path('input'), Buffer.from(`${'0'.repeat(5000)}\n`.repeat(200)), bytes)),
    );
    return rig.compare([rig.spill('grep', '-c', '(0+)+X$')], 3)[0];
  };
  report('grep (0+)+X$, 100 MB of zeros', zeros(100 * MB), '10 MB', zeros(10 * MB), { ratio: 12 });
  rig.remove('input', 'store');
}
