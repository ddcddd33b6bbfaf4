import { test } from 'vitest';

export const isWindows = process.platform === 'win32';
export const isLinux = process.platform === 'linux';

/** For a test that needs signals, file modes, links or FIFOs. */
export const posixTest = test.skipIf(isWindows);

/** For a test that needs `/proc`, `/dev/full` or a GNU tool. */
export const linuxTest = test.skipIf(!isLinux);
