/**
 * Reads a step's log as the GitHub runner does (actions/runner, ActionCommandManager): the commands that it obeys,
 * and the lines that it shows, with the secrets that it knew of by then hidden.
 */
export function readAsRunner(log) {
  const commands = [];
  const shown = [];
  const secrets = [];
  let stopToken;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const [, name, properties = '', value] =
      /^\s*::([^ :]+)(?: (.*?))?::(.*)/.exec(line) ?? /##\[([^ \]]+)(?: (.*?))?\](.*)/.exec(line) ?? [];
    if (name === undefined || (stopToken && name !== stopToken)) {
      shown.push(secrets.reduce((text, secret) => text.replaceAll(secret, '***'), line));
    } else if (stopToken) {
      stopToken = undefined;
    } else if (name === 'stop-commands') {
      stopToken = value;
    } else {
      if (name.toLowerCase() === 'add-mask') secrets.push(value.replaceAll('%25', '%'));
      commands.push({ name, properties, value });
    }
  }
  return { commands, shown: shown.join('\n'), secrets, isStopped: stopToken !== undefined };
}
