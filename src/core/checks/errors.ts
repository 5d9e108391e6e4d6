/** Callers tell errors apart by `name`, never by class: one program may load both the ESM and the CommonJS build. */
type ErrorName = 'TypeError' | 'RangeError' | 'ShapeError' | 'FormatError';

// Errors thrown by a user's callback must reach the user untouched, so ours are marked.
const ownErrors = /* @__PURE__ */ new WeakSet<object>();

function createError(name: ErrorName, message: string, options?: ErrorOptions): Error {
  const Kind = name === 'TypeError' ? TypeError : name === 'RangeError' ? RangeError : Error;
  const error = new Kind(message, options);
  if (error.name !== name) Object.defineProperty(error, 'name', { value: name, writable: true, configurable: true });
  ownErrors.add(error);
  return error;
}

/** A value of the wrong kind. */
export const typeError = (message: string, options?: ErrorOptions): Error => createError('TypeError', message, options);

/** A value of the right kind, outside what is allowed. */
export const rangeError = (message: string): Error => createError('RangeError', message);

/** A tensor whose axes do not fit. */
export const shapeError = (message: string): Error => createError('ShapeError', message);

/** Bytes or text that are not what their format requires. */
export const formatError = (message: string, options?: ErrorOptions): Error =>
  createError('FormatError', message, options);

/** Puts `place` (a call, an input, a key, a file) before the message of one of our errors; others pass as they are. */
export function locate(error: unknown, place: string): unknown {
  if (!(error instanceof Error) || !ownErrors.has(error)) return error;
  const options = error.cause === undefined ? undefined : { cause: error.cause };
  return createError(error.name as ErrorName, `${place}: ${error.message}`, options);
}

/** Runs `work`, and names `place` in any error of ours that it throws. */
export function within<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw locate(error, place);
  }
}

const LONGEST_QUOTE = 40;
const LONGEST_LIST = 8;

/** A short account of any value, for the "got …" of a message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) {
    const isShort = value.length <= LONGEST_LIST && value.every((item) => typeof item !== 'object' || item === null);
    return isShort ? `[${value.map(describe).join(', ')}]` : `an array of length ${value.length}`;
  }
  const className: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  if (className === 'Promise') return 'a promise that was not awaited';
  if (className && className !== 'Object') return `an instance of ${String(className)}`;
  const keys = Object.keys(value);
  return `an object {${keys.slice(0, LONGEST_LIST).join(', ')}${keys.length > LONGEST_LIST ? ', …' : ''}}`;
}

/** Why `JSON.parse` failed, without the stretch of text that V8 quotes: it may be part of a secret. */
export const syntaxReason = (error: unknown): string => (error as Error).message.replace(/,? ?(\.\.\.)?".*/s, '');
