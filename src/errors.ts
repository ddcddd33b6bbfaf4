export type SpillErrorCode =
  | 'INVALID_OPTION'
  | 'INVALID_ID'
  | 'OUTPUT_EXISTS'
  | 'SECRET_OUTPUT'
  | 'UNSAFE_STORE'
  | 'STORE_FAILED'
  | 'UNKNOWN_REF'
  | 'AMBIGUOUS_REF'
  | 'NOT_SAVED'
  | 'OUTSIDE_STORE'
  | 'OUT_OF_RANGE'
  | 'INVALID_PATTERN'
  | 'SEARCH_FAILED'
  | 'UNREADABLE_FILE'
  | 'UNUSABLE_SETTINGS'
  | 'CANNOT_STOP'
  | 'COMMAND_NOT_FOUND'
  | 'COMMAND_NOT_EXECUTABLE';

/** A message that names options. `spell` turns a key, such as `maxFile`, into the name that the reader used. */
export type Wording = (spell: (key: string) => string) => string;

/** A fault that the caller can act on. The message names the cause and a way forward. */
export class SpillError extends Error {
  override readonly name = 'SpillError';
  readonly code: SpillErrorCode;
  readonly #wording: Wording | undefined;

  constructor(code: SpillErrorCode, message: string | Wording, options?: { cause?: unknown }) {
    super(typeof message === 'string' ? message : message((key) => key), options);
    this.code = code;
    if (typeof message !== 'string') this.#wording = message;
  }

  /** The same error for a reader who knows the options by other names, as the command line's user does. */
  respelled(spell: (key: string) => string): SpillError {
    return this.#wording ? new SpillError(this.code, this.#wording(spell), { cause: this.cause }) : this;
  }
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For steps whose failure must not change a command's result. */
export function bestEffort<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
