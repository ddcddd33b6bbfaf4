/** Signals that ask a program to end. They go to the command and its descendants, and KILL follows. */
export const ENDING_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** The others that would end spill or, for SIGUSR1, open Node's debugger. They go to the command alone. */
const OTHER_SIGNALS: readonly NodeJS.Signals[] = [
  'SIGUSR1',
  'SIGUSR2',
  'SIGALRM',
  'SIGVTALRM',
  'SIGABRT',
  'SIGXCPU',
  'SIGIO',
  'SIGPWR',
];

/** Windows has only the console's events: Ctrl-C, Ctrl-Break and the window's closing. */
export const RELAYED_SIGNALS: readonly NodeJS.Signals[] =
  process.platform === 'win32' ? ['SIGINT', 'SIGBREAK', 'SIGHUP'] : [...ENDING_SIGNALS, ...OTHER_SIGNALS];
