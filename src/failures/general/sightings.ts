export { searchForAlarms as findSightings } from './quick-search.js';
