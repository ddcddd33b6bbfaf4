import type { Format } from './format.js';

export const MORE_FORMATS: Format[] = [];
