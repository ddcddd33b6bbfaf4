export type { WaitProgress } from './wait.js';
