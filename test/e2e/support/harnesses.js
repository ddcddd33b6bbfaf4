import { join } from 'node:path';
import * as protocols from './protocols.js';

const installed = (path) => join(process.env.E2E_MODULES, path);
const on = (...names) => Object.fromEntries(names.map((name) => [name, '1']));

const codex = ({ model, ...rest }) => ({
  ...rest,
  installName: 'codex',
  launch: (url) => ({
    argv: [
      process.execPath,
      installed('@openai/codex/bin/codex.js'),
      ...['exec', '--skip-git-repo-check', 'go'],
      ...[
        ...(model ? [`model="${model}"`] : []),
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
});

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
  // With no model named, Codex takes its default, which calls tools only from scripts.
  codex: codex({
    protocol: protocols.responsesInCodeMode,
    shellCall: (cmd, more) => {
      const args = JSON.stringify({ cmd, yield_time_ms: 30_000, ...more });
      return { tool: 'exec', args: `const r = await tools.exec_command(${args}); text(r.output);` };
    },
  }),
  'codex-direct': codex({
    model: 'gpt-5.5',
    protocol: protocols.responses,
    shellCall: (cmd, more) => ({ tool: 'exec_command', args: { cmd, yield_time_ms: 30_000, ...more } }),
  }),
  copilot: {
    protocol: protocols.chat,
    shellCall: (command, more) => ({ tool: 'bash', args: { command, description: 'step', ...more } }),
    defaultArgs: ['--allow-all-tools', '--allow-all-paths'],
    launch: (url) => ({
      argv: [installed(`@github/copilot-linux-${process.arch}/copilot`), '-p', 'go'],
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        // Trusts the folder, and so its hooks.
        COPILOT_ALLOW_ALL: 'true',
        COPILOT_MODEL: 'mock',
        // Its first start unpacks it, which takes seconds.
        XDG_CACHE_HOME: installed('.cache'),
      },
    }),
  },
  pi: {
    protocol: protocols.chat,
    shellCall: (command, more) => ({ tool: 'bash', args: { command, ...more } }),
    settingsFile: '.pi/agent/settings.json',
    settings: { defaultProjectTrust: 'always' },
    launch: (url) => ({
      argv: [
        process.env.E2E_PI_NODE,
        installed('@earendil-works/pi-coding-agent/dist/bundle/cli.js'),
        ...['--provider', 'mock', '--model', 'm', '-p', 'go'],
      ],
      env: on('PI_OFFLINE'),
      homeFiles: {
        '.pi/agent/models.json': JSON.stringify({
          providers: {
            mock: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'm' }] },
          },
        }),
      },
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
