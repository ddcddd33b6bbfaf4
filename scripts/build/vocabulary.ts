import { writeFileSync } from 'node:fs';
import ranks from 'gpt-tokenizer/bpeRanks/o200k_base';
import { packageFile } from '../../src/package-files.js';
import { buildVocabulary, VOCABULARY_FILE } from '../../src/reply/vocabulary.js';

export function writeVocabulary(): void {
  const tokens = ranks.map((token) => Buffer.from(token).toString('latin1'));
  writeFileSync(packageFile(VOCABULARY_FILE), buildVocabulary(tokens));
}
