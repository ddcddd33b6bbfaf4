import fc from 'fast-check';

// The machine's own spill settings, harness and CI must not reach a test.
for (const name of Object.keys(process.env)) {
  if (/^(?:SPILL_|CLAUDE|CODEX_|GEMINI_|COPILOT_|GITHUB_|GITLAB_|CI_JOB_ID$)/.test(name))
    delete process.env[name];
}

fc.configureGlobal({ seed: 20270102, numRuns: 100 });
