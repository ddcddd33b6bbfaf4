import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    exclude: ['test/e2e/**', 'test/fixtures/**'],
    setupFiles: ['test/support/setup.js'],
    // Tests mostly wait for child processes, so they share cores well.
    maxWorkers: '150%',
    testTimeout: 60_000,
  },
});
