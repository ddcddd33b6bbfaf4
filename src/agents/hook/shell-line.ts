/** A program and its arguments, without quotes or redirections. */
export type SimpleCommand = string[];
export type Pipeline = SimpleCommand[];

const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^\s'"\\;&|()<>]+)/gs;
const TOKEN =
  /(?<blank>[^\S\n]+|\\\n|#[^\n]*)|(?<redirect>\d*(?:[<>]&|&>>?|[<>]+\|?))|(?<end>&&|\|\||[;&()\n])|(?<pipe>\|&?)|(?<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>])+)/gsy;

/** Splits a shell line far enough to tell what it runs. Nothing is expanded. Empty if a quote is left open. */
export function splitShellLine(line: string): Pipeline[] {
  const pipelines: Pipeline[] = [[[]]];
  let parsedLength = 0;
  let isRedirectTarget = false;
  for (const token of line.matchAll(TOKEN)) {
    const { redirect, end, pipe, word } = token.groups ?? {};
    parsedLength += token[0].length;
    if (end) pipelines.push([[]]);
    if (pipe) pipelines.at(-1)?.push([]);
    if (word && !isRedirectTarget) pipelines.at(-1)?.at(-1)?.push(unquote(word));
    if (redirect || word || end) isRedirectTarget = redirect !== undefined;
  }
  if (parsedLength < line.length) return [];
  return pipelines
    .map((pipeline) => pipeline.filter((command) => command.length > 0))
    .filter((pipeline) => pipeline.length > 0);
}

function unquote(word: string): string {
  return word.replace(
    PIECE,
    (_, single?: string, double?: string, escaped?: string, plain?: string) =>
      single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? plain ?? '',
  );
}
