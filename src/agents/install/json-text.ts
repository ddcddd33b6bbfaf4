// Edits JSON as text, so that every byte outside the edit stays, and a removal undoes an insertion exactly.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

export type JsonPath = (string | number)[];

/** Throws a `SyntaxError` that names the place. */
export function parseJson(text: string, allowsComments = true): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { disallowComments: !allowsComments });
  const [first] = errors;
  if (tree && !first) return tree;
  const line = text.slice(0, first?.offset).split('\n').length;
  const cause = printParseErrorCode(first?.error ?? 1).replace(/\B[A-Z]/g, ' $&');
  throw new SyntaxError(`${cause.toLowerCase()} on line ${line}`);
}

/** Of two properties with one name the later counts, as in `JSON.parse`. */
export function nodeAt(tree: Node, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => {
    if (typeof key === 'number') return node?.type === 'array' ? node.children?.[key] : undefined;
    if (node?.type !== 'object') return undefined;
    return node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }, tree);
}

const endOf = (node: Node) => node.offset + node.length;

export const textOf = (text: string, node: Node): string => text.slice(node.offset, endOf(node));

export function replaceNode(text: string, node: Node, replacement: string): string {
  return text.slice(0, node.offset) + replacement + text.slice(endOf(node));
}

/** Adds a last property, or with no key a last item, laid out like its neighbours. */
export function append(text: string, container: Node, key: string | undefined, value: unknown): string {
  const last = container.children?.at(-1);
  const closerAt = endOf(container) - 1;
  const contentEnd = text.slice(0, closerAt).trimEnd().length;
  const name = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const isOnOneLine = (node: Node | undefined) => node && !textOf(text, node).includes('\n');
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outerIndent = indentAt(text, container.offset);
  const lineStart =
    newline + (last && isFirstOnLine(text, last) ? indentAt(text, last.offset) : outerIndent + indentUnit);
  const entry = isOnOneLine(last ? container : container.parent?.parent)
    ? `${last ? ' ' : ''}${name}${JSON.stringify(value)}`
    : lineStart + name + JSON.stringify(value, null, indentUnit).replaceAll('\n', lineStart);

  const padding = text.slice(contentEnd, closerAt);
  const closing = last || padding.includes('\n') || !entry.includes('\n') ? padding : newline + outerIndent;
  // The comma goes before a comment that ends the last entry's line, and the new entry after it.
  const before = last
    ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), contentEnd)}`
    : text.slice(0, contentEnd);
  return before + entry + closing + text.slice(closerAt);
}

/** Takes out an item, or the property that a value belongs to. */
export function remove(text: string, value: Node): string {
  const entry = value.parent?.type === 'property' ? value.parent : value;
  const siblings = entry.parent?.children ?? [];
  const isLast = siblings.at(-1) === entry;
  const beforeComma = isLast ? siblings.at(-2) : entry;
  const commaAt = beforeComma && nextTokenOffset(text, endOf(beforeComma));
  const withoutComma = (start: number, end: number) =>
    commaAt !== undefined && commaAt >= start && commaAt < end
      ? text.slice(start, commaAt) + text.slice(commaAt + 1, end)
      : text.slice(start, end);
  const before = withoutComma(0, entry.offset);
  const after = withoutComma(endOf(entry), text.length);
  const previous = siblings[siblings.indexOf(entry) - 1];
  const gap = text.slice(previous ? endOf(previous) : entry.parent?.offset, entry.offset);
  const lastComment = gap.match(/\/\*.*?\*\/|\/\/[^\n]*/gs)?.at(-1);
  const breakEndsComment = lastComment?.startsWith('//') && !/^\r?\n/.test(after);
  return (breakEndsComment ? before : before.trimEnd()) + after;
}

function nextTokenOffset(text: string, position: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(position);
  scanner.scan();
  return scanner.getTokenOffset();
}

function lineBefore(text: string, offset: number): string {
  return text.slice(text.lastIndexOf('\n', offset) + 1, offset);
}

const indentAt = (text: string, offset: number) => /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? '';

const isFirstOnLine = (text: string, node: Node) => lineBefore(text, node.offset).trim() === '';
