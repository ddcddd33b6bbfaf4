/** For an agent whose output cannot be replaced without changing what its permission rules see. */
export const AGENTS_SNIPPET = `## Long command output

Run builds, tests, installs and log dumps as \`spill -- <command>\`, or as \`spill -c '<line>'\` for pipes and \`&&\`.
Small output is unchanged. Big output is saved, and you get the exit status and an excerpt that shows the failure.
To see more, do not run the command again, and do not pipe it to head, tail or grep. Use:

- \`spill grep PATTERN -C 3\` to search the latest output
- \`spill read --offset LINE\` to page through it
- \`spill diff\` to see what changed since the last run of the same command
`;
