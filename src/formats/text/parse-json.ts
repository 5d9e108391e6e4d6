import { formatError, syntaxReason } from '../../core/checks/index.js';

const [QUOTE, BACKSLASH] = [34, 92];

/** The place after the string that opens at `start`. A regular expression would run out of stack on a long one. */
export function stringEnd(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) return at + 1;
    if (code === BACKSLASH) at++;
  }
  return text.length;
}

/** Puts quotes around each match of `words` that is outside a string, with `mark` before it. */
export function quoteWords(text: string, words: RegExp, mark = ''): string {
  const tokens = new RegExp(`"|${words.source}`, 'g');
  let quoted = '';
  let copied = 0;
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    if (found[0] === '"') {
      tokens.lastIndex = stringEnd(text, found.index);
    } else {
      quoted += `${text.slice(copied, found.index)}"${mark}${found[0]}"`;
      copied = tokens.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

/** Parses JSON as Python writes it: a bare `NaN`, `Infinity` or `-Infinity` becomes a string of that word. */
export function parseJson(text: string): unknown {
  const hasWords = text.includes('NaN') || text.includes('Infinity');
  try {
    return JSON.parse(hasWords ? quoteWords(text, /-?Infinity|NaN/) : text);
  } catch (error) {
    throw formatError(`expected JSON: ${syntaxReason(error)}`);
  }
}

/** Undoes the quotes that `parseJson` and `writeLog` put around the numbers that JSON lacks. */
export const fromJson = (value: unknown): unknown =>
  value === 'NaN' || value === 'Infinity' || value === '-Infinity' ? Number(value) : value;

/** As `parseJson`, but `undefined` for what is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Whether a file whose first line is this one is JSON. A title may start with a bracket too. */
export const startsJson = (text: string): boolean => /^\s*(\{\s*(["'}]|$)|\[\s*([{[\]]|-?[\d.]+,|$))/.test(text);
