// For an agent that is built on a framework and has no shell: spill's readers as tools, and a wrapper for its own tools.
import { createHash } from 'node:crypto';
import { errorMessage } from '../errors.js';
import { TOOL_PREFIX } from '../reply/hints.js';
import { type Options, resolveSettings } from '../settings/settings.js';
import { type ExcerptOptions, excerpt } from './excerpt.js';
import { readingTools, type ToolDefinition } from './tool-definitions.js';

/** About one result, or all those of one tool. Set `trust` for anything that others wrote. */
export type ResultOptions = Pick<ExcerptOptions, 'budget' | 'exitCode' | 'trust' | 'sensitivity' | 'source'>;

export interface SpillTools {
  /** Give these to the model. They open only this session's outputs. */
  definitions: ToolDefinition[];
  /** The result itself if it fits; otherwise its excerpt, with hints that name `definitions`. */
  shorten<Result>(result: Result, options?: ResultOptions): Promise<Result | string>;
  /** A tool's function with its result shortened, and the message of what it throws. */
  wrap<Args extends unknown[], Result>(
    tool: (...args: Args) => Result | PromiseLike<Result>,
    options?: ResultOptions,
  ): (...args: Args) => Promise<Result | string>;
}

const ID_LENGTH = 10;

/** `session` should be the conversation's id, so that one conversation cannot read another's results. */
export function createTools(options: Omit<Options, 'call' | 'program'> = {}): SpillTools {
  const { root, session, env } = resolveSettings(options);
  // As variables, the store and the session need not be spelled out in each hint.
  const shared = {
    ...options,
    program: TOOL_PREFIX,
    env: { ...env, SPILL_DIR: root, SPILL_SESSION: session },
  };

  async function shorten<Result>(result: Result, about: ResultOptions = {}): Promise<Result | string> {
    const body = bodyOf(result);
    const reply = await excerpt(body, { ...shared, ...about, call: idOf(body, about) });
    return reply.chunks ? result : reply.text;
  }

  function wrap<Args extends unknown[], Result>(
    tool: (...args: Args) => Result | PromiseLike<Result>,
    about?: ResultOptions,
  ) {
    return async (...args: Args) => {
      let result: Result;
      try {
        result = await tool(...args);
      } catch (cause) {
        const message = await shorten(errorMessage(cause), about);
        throw message === errorMessage(cause) ? cause : new Error(message, { cause });
      }
      return shorten(result, about);
    };
  }

  return { definitions: readingTools(shared, session), shorten, wrap };
}

/** JSON is indented, so that it can be paged and searched by line. */
function bodyOf(result: unknown): string | Uint8Array {
  if (typeof result === 'string' || result instanceof Uint8Array) return result;
  return (
    JSON.stringify(result, (_key, value) => (typeof value === 'bigint' ? String(value) : value), 1) ?? ''
  );
}

/** Frameworks replay history, and some reuse call ids. An id made from the result gives one file and one reply for each. */
function idOf(body: string | Uint8Array, about: ResultOptions): string {
  return `r${createHash('sha256').update(JSON.stringify(about)).update(body).digest('hex').slice(0, ID_LENGTH)}`;
}
