import { claudeIntegration } from '../claude/integration.js';
import { codexIntegration } from '../codex/integration.js';
import { geminiIntegration } from '../gemini/integration.js';
import type { Harness } from '../harnesses.js';
import { openCodeIntegration } from '../opencode/integration.js';
import type { DescribeIntegration } from './integration.js';

export const INTEGRATIONS: Record<Harness, DescribeIntegration> = {
  claude: claudeIntegration,
  gemini: geminiIntegration,
  opencode: openCodeIntegration,
  codex: codexIntegration,
};
