import { deflateRawSync, gzipSync } from 'node:zlib';

/** A zip archive of `{ path: content }`. `claims` overrides what its directory says of each file. */
export function zipOf(files, claims = {}) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes, { level: 1 });
    // A gzip file ends in the same checksum.
    const checksum = gzipSync(bytes, { level: 0 }).subarray(-8).readUInt32LE();
    const said = { flags: 0x800, checksum, size: bytes.length, ...claims };
    const shared = [
      [2, 20],
      [2, said.flags],
      [2, 8],
      [4, 0],
      [4, said.checksum],
      [4, packed.length],
      [4, said.size],
      [2, name.length],
      [2, 0],
    ];
    const body = Buffer.concat([fields([[4, 0x04034b50], ...shared]), name, packed]);
    directory.push(fields([[4, 0x02014b50], [2, 20], ...shared, [6, 0], [4, 0], [4, offset]]), name);
    bodies.push(body);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const end = fields([
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, listing.length],
    [4, offset],
    [2, 0],
  ]);
  return Buffer.concat([...bodies, listing, end]);
}

function fields(widthsAndValues) {
  return Buffer.concat(
    widthsAndValues.map(([width, value]) => {
      const field = Buffer.alloc(width);
      field.writeUIntLE(value, 0, width);
      return field;
    }),
  );
}
