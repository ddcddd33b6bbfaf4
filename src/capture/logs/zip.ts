import { promisify } from 'node:util';
import zlib from 'node:zlib';
import yauzl from 'yauzl';
import { errorMessage } from '../../errors.js';
import { oneLine, shellQuote } from '../../text/format.js';
import { type Entry, isClutter, MAX_ENTRIES, tooManyEntries } from './entries.js';
import { unreadable } from './unpack.js';

export interface Archive {
  entries: Entry[];
  close(): void;
}

/** Stored and deflated. */
const READABLE_METHODS = [0, 8];

/** Lists a zip's files. Each is inflated only as it is read, and none touches the disk. */
export async function openZip(path: string): Promise<Archive> {
  const corrupt = (error: unknown) =>
    unreadable(
      path,
      `is a corrupt or incomplete zip archive (${oneLine(errorMessage(error))}). Download it again`,
    );
  const open = promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open);
  const zip = await open(path, { autoClose: false, lazyEntries: true, decodeStrings: false }).catch((error) =>
    Promise.reject(corrupt(error)),
  );

  async function* read(file: yauzl.Entry): AsyncGenerator<Buffer> {
    try {
      let checksum = 0;
      for await (const chunk of await promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream).call(
        zip,
        file,
      )) {
        // yauzl checks the size but not the checksum, which Node has from 20.15.
        checksum = zlib.crc32?.(chunk, checksum) ?? file.crc32;
        yield chunk as Buffer;
      }
      if (checksum !== file.crc32) throw new Error(`the checksum of ${file.fileName} is wrong`);
    } catch (error) {
      throw corrupt(error);
    }
  }

  try {
    if (zip.entryCount > MAX_ENTRIES) throw tooManyEntries(path);
    const files = await listFiles(zip).catch((error) => Promise.reject(corrupt(error)));
    const closed = files.find(
      (file) => file.isEncrypted() || !READABLE_METHODS.includes(file.compressionMethod),
    );
    if (closed)
      throw unreadable(
        path,
        `${closed.isEncrypted() ? 'is encrypted' : 'has a rare kind of compression'}. Unpack it with \`unzip ${shellQuote(path)} -d logs\`, then run \`spill show logs\``,
      );
    const entries = files.map((file) => ({
      path: file.fileName,
      name: `${file.fileName} in ${path}`,
      printedBy: `unzip -p ${shellQuote(path)} ${shellQuote(oneLine(file.fileName))}`,
      bytes: file.uncompressedSize,
      open: () => read(file),
    }));
    return { entries, close: () => zip.close() };
  } catch (error) {
    zip.close();
    throw error;
  }
}

function listFiles(zip: yauzl.ZipFile): Promise<yauzl.Entry[]> {
  return new Promise((resolve, reject) => {
    const files: yauzl.Entry[] = [];
    zip.on('entry', (file: yauzl.Entry) => {
      // yauzl would refuse `/var/log/a.log` and `../a.log`, which are harmless where nothing is unpacked.
      file.fileName = yauzl
        .getFileNameLowLevel(file.generalPurposeBitFlag, file.fileNameRaw, file.extraFields, false)
        .replace(/^(?:\.{0,2}\/)+/, '');
      if (!file.fileName.endsWith('/') && !file.fileName.split('/').some(isClutter)) files.push(file);
      zip.readEntry();
    });
    zip
      .on('end', () => resolve(files))
      .on('error', reject)
      .readEntry();
  });
}
