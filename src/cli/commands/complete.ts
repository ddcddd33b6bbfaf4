import { defineCommand } from '../command.js';

export const SHELLS = ['bash', 'zsh', 'fish', 'powershell'];

export default defineCommand({
  arguments: '<shell>',
  choices: SHELLS,
  summary: 'Print the script that completes commands, options and ids in bash, zsh, fish or powershell.',
  options: {},
  examples: [['spill complete zsh > spill.zsh', 'a script to source from ~/.zshrc']],
  run: async ([shell = '']) => (await import('../completion.js')).printScript(shell),
});
