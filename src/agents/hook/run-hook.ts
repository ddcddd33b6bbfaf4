export { runHook } from '../../cli/commands/hook.js';
