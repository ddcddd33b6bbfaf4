/** Shares the memory of bytes, and encodes a string as UTF-8. */
export function toBuffer(text: string | Uint8Array): Buffer {
  return typeof text === 'string'
    ? Buffer.from(text)
    : Buffer.from(text.buffer, text.byteOffset, text.length);
}
