import { writeFileSync } from 'node:fs';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { packageFile } from '../../src/package-files.js';
import { buildVocabulary, VOCABULARY_FILE } from '../../src/view/vocabulary.js';

export function writeVocabulary(): void {
  const tokens = ranks.map((token) =>
    typeof token === 'string' ? Buffer.from(token) : Uint8Array.from(token),
  );
  writeFileSync(packageFile(VOCABULARY_FILE), buildVocabulary(tokens));
}
