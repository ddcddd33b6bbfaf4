import type { Format } from './format.js';
import { MORE_FORMATS } from './more.js';

export const FORMATS: Format[] = [...MORE_FORMATS];
