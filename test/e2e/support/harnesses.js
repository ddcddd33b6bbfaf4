import { join } from 'node:path';
import * as protocols from './protocols.js';

const installed = (path) => join(process.env.E2E_MODULES, path);
const on = (...names) => Object.fromEntries(names.map((name) => [name, '1']));

// `settings` are written under the home before spill is installed; `launch` points the harness at the mock.
export const HARNESSES = {
  claude: {
    protocol: protocols.anthropic,
    shellCall: (command, more) => ({ tool: 'Bash', args: { command, ...more } }),
    settingsFile: '.claude/settings.json',
    settings: { permissions: { allow: ['Bash'] } },
    launch: (url) => ({
      argv: [installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`), '-p', 'go'],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        ...on(
          'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
          'CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL',
          'DISABLE_TELEMETRY',
          'DISABLE_AUTOUPDATER',
        ),
      },
    }),
  },
  codex: {
    protocol: protocols.responses,
    shellCall: (cmd, more) => ({ tool: 'exec_command', args: { cmd, yield_time_ms: 30_000, ...more } }),
    settingsFile: '.codex/hooks.json',
    settings: {},
    launch: (url) => ({
      argv: [
        process.execPath,
        installed('@openai/codex/bin/codex.js'),
        ...['exec', '--skip-git-repo-check', '--dangerously-bypass-hook-trust', 'go'],
        ...[
          'model="mock"',
          'model_provider="mock"',
          'sandbox_mode="workspace-write"',
          'check_for_update_on_startup=false',
          'analytics.enabled=false',
          'otel.metrics_exporter="none"',
          `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY"}`,
        ].flatMap((setting) => ['-c', setting]),
      ],
      env: { MOCK_KEY: 'dummy' },
    }),
  },
  gemini: {
    protocol: protocols.gemini,
    shellCall: (command, more) => ({ tool: 'run_shell_command', args: { command, ...more } }),
    settingsFile: '.gemini/settings.json',
    settings: {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    },
    defaultArgs: ['--yolo'],
    launch: (url) => ({
      argv: [
        process.execPath,
        installed('@google/gemini-cli/bundle/gemini.js'),
        '-m',
        'gemini-2.5-flash',
        '-p',
        'go',
      ],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    }),
  },
  opencode: {
    protocol: protocols.chat,
    shellCall: (command, more) => ({ tool: 'bash', args: { command, description: 'step', ...more } }),
    settingsFile: '.config/opencode/opencode.json',
    settings: { experimental: { continue_loop_on_deny: true } },
    // On a busy machine OpenCode loses the output that it has not read when the shell exits, with or without spill.
    homeFiles: { '.linger': "trap 'sleep 0.5' EXIT\n" },
    launch: (url) => ({
      argv: [installed(`opencode-linux-${process.arch}/bin/opencode`), 'run', '-m', 'mock/m', 'go'],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: {
            mock: {
              npm: '@ai-sdk/openai-compatible',
              options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
              models: { m: {} },
            },
          },
        }),
        // With a plugin present, OpenCode would otherwise wait for the npm registry.
        npm_config_offline: 'true',
        BASH_ENV: '$HOME/.linger',
        ...on(
          'OPENCODE_DISABLE_AUTOUPDATE',
          'OPENCODE_DISABLE_MODELS_FETCH',
          'OPENCODE_DISABLE_DEFAULT_PLUGINS',
        ),
      },
    }),
  },
};
