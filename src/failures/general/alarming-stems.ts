import { StemSearch } from '../../text/stem-search.js';

/** Five bytes of each alarming word, colour or mark. `?` is the edge of a word, and `*` any byte. */
// biome-ignore format: one row for each sort of stem
const STEMS = [
  'error', ' err!', ' err ', '[err]', '?fail', 'fatal', 'excep', 'panic', 'criti', '?seve', 'l":50', 'l":60',
  'ot ok', 'no su', 'canno', 'denie', 'refus', 'n fau', ' exit', 'abort', 't fou', '____ ',
  '\x1b[31m', '\x1b[31;', '\x1b[91m', '1;31m', '0;31m',
  '*✗*', '*✘*', '*✖*', '*✕*', '?●?', '*❌*', '?× ?',
];
/** `m` ends a colour, `K` an erasure, and the last two the lines of a box. */
const WORD_EDGES = ' \n\r\t\x1bmK[](<>"\'=:*|#!,;+{})\x80\x82';

export const ALARMING_STEMS = new StemSearch(STEMS, WORD_EDGES);
