import { errorCode, SpillError } from '../errors.js';
import { isValidId } from '../ids.js';
import { TOOL_PREFIX } from '../reply/hints.js';
import type { Options } from '../settings/settings.js';
import { failures } from './failures.js';
import { grep } from './grep.js';
import { read } from './read.js';

interface Property {
  type: 'string' | 'integer' | 'boolean';
  description: string;
}

export interface ToolDefinition {
  name: string;
  description: string;
  /** JSON Schema. */
  inputSchema: {
    type: 'object';
    properties: Record<string, Property>;
    required: string[];
    additionalProperties: false;
  };
  /** Resolves to the text for the model. That is a message if the model made a mistake. */
  handler(input: Record<string, unknown>): Promise<string>;
}

const text = (description: string): Property => ({ type: 'string', description });
const count = (description: string): Property => ({ type: 'integer', description });
const flag = (description: string): Property => ({ type: 'boolean', description });

interface Reader {
  description: string;
  properties: Record<string, Property>;
  answer(ref: string, options: Options & { pattern?: string }): Promise<{ text: string }>;
}

const READERS: Record<string, Reader> = {
  read: {
    description: 'Page through a long tool result that was saved, with line numbers.',
    properties: {
      offset: count('the first line, counted from 1'),
      limit: count('at most this many lines'),
      lines: text('a range of lines, such as 100-140'),
      tail: count('the last lines'),
      bytes: text('a range of bytes within a very long line, such as 5000-9000'),
    },
    answer: read,
  },
  grep: {
    description: 'Search a long tool result that was saved.',
    properties: {
      pattern: text('a regular expression'),
      ignoreCase: flag('ignore case'),
      fixedStrings: flag('the pattern is plain text'),
      beforeContext: count('lines to show before each match'),
      afterContext: count('lines to show after each match'),
      group: flag('fold the matching lines into counted patterns'),
      offset: count('start at this line'),
      skip: count('as the previous page says'),
    },
    answer: (ref, options) => grep(options.pattern ?? [], ref, options),
  },
  failures: {
    description: 'List every failed test or compiler error in a long tool result that was saved.',
    properties: { skip: count('pass over this many failures') },
    answer: failures,
  },
};

export function readingTools(shared: Options, session: string): ToolDefinition[] {
  return Object.entries(READERS).map(([command, { description, properties, answer }]) => ({
    name: TOOL_PREFIX + command,
    description,
    inputSchema: {
      type: 'object',
      properties: { ref: text("the result's id, from the hint above its excerpt"), ...properties },
      required: ['ref', ...('pattern' in properties ? ['pattern'] : [])],
      additionalProperties: false,
    },
    async handler(input) {
      // Only the schema's keys pass, so a model can name no other store. Some models send null for those they leave out.
      const given = Object.keys(properties).flatMap((key) =>
        (input[key] ?? undefined) === undefined ? [] : [[key, input[key]]],
      );
      const id = String(input.ref).split(/[/\\]/).at(-1);
      const unknown = 'No saved result has that ref. Take it from the hint above the excerpt.';
      if (!isValidId(id)) return unknown;
      try {
        return (await answer(`${session}/${id}`, { ...shared, ...Object.fromEntries(given) })).text;
      } catch (error) {
        if (!(error instanceof SpillError)) throw error;
        return ['UNKNOWN_REF', 'OUTSIDE_STORE'].includes(errorCode(error) ?? '') ? unknown : error.message;
      }
    },
  }));
}
