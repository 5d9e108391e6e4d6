import { formatError } from '../../checks/index.js';

// Strings are matched too, so that the words inside them are passed over.
const STRING_OR_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g;

/** Parses JSON as Python writes it: a bare `NaN`, `Infinity` or `-Infinity` becomes a string of that word. */
export function parseJson(text: string): unknown {
  const hasWords = text.includes('NaN') || text.includes('Infinity');
  try {
    return JSON.parse(
      hasWords ? text.replace(STRING_OR_WORD, (found) => (found[0] === '"' ? found : `"${found}"`)) : text,
    );
  } catch (error) {
    throw formatError(`expected JSON: ${(error as Error).message}`, { cause: error });
  }
}

/** As `parseJson`, but `undefined` for what is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
