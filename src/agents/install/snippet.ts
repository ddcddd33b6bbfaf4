/** For an agent whose output cannot be replaced without changing what its permission rules see. */
export const AGENTS_SNIPPET = `## Long command output

Run builds, tests, installs and log dumps as \`spill -- <command>\`, or as \`spill -c '<line>'\` for pipes and \`&&\`.
Small output is unchanged. Big output is saved, and you get the exit status and an excerpt that shows the failure.
To see more, do not run the command again, and do not pipe it to head, tail or grep. Use:

- \`spill failures\` to list every failed test or error of the latest output
- \`spill grep PATTERN -C 3\` to search it
- \`spill read --offset LINE\` to page through it
- \`spill diff\` to see what changed since the last run of the same command

Start a server or a long job with \`spill --detach -- <command>\`, which prints its id. Then, in place of \`sleep\`, use
\`spill wait ID\` for its end or \`spill wait ID --for PATTERN\` for a line. \`spill stop ID\` ends it.
`;
