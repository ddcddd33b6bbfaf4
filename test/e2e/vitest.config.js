import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/e2e/*.test.js'],
    setupFiles: ['test/e2e/support/isolation.js'],
    maxWorkers: 2,
    testTimeout: 240_000,
  },
});
