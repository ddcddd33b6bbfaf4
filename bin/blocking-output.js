// spill preloads this into Node programs where it cannot enlarge their pipe, so that `process.exit()` drops no
// output. It runs in the user's Node, which may be too old for `?.`.
for (const stream of [process.stdout, process.stderr]) {
  const handle = stream._handle || {};
  if (handle.setBlocking) handle.setBlocking(true);
}
