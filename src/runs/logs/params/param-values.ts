import { formatError, isObject, setField } from '../../../core/checks/index.js';
import { tryJson } from '../../../formats/text/index.js';
import type { Params } from '../run-details.js';

/** In levels of objects and lists. */
export const DEEPEST_PARAMS = 32;
/** Of names and values together. A file of the largest size stays well below it, unless it repeats parts of itself. */
export const MOST_PARAM_CHARACTERS = 8 * 2 ** 20;

/** The error for parameters past `DEEPEST_PARAMS`. */
export const tooDeep = (): Error =>
  formatError(
    `expected parameters nested at most ${DEEPEST_PARAMS} deep, got deeper ones; move the file away from the log`,
  );

/** Nested objects give names such as `optimizer/lr`. A list becomes JSON text, and a null is left out. */
export function flattenParams(root: unknown): Params {
  const params: Params = {};
  let characters = 0;

  function add(name: string, value: unknown): void {
    characters += name.length;
    if (characters > MOST_PARAM_CHARACTERS) {
      throw formatError(
        'expected parameters whose names take at most 8 MiB, got more; move the file away from the log',
      );
    }
    if (isObject(value)) for (const key of Object.keys(value)) add(`${name}/${key}`, value[key]);
    else if (Array.isArray(value)) setField<Params[string]>(params, name, JSON.stringify(value));
    else if (value !== null && value !== undefined) setField(params, name, value as Params[string]);
  }

  if (!isWithinDepth(root, DEEPEST_PARAMS)) throw tooDeep();
  if (isObject(root)) for (const key of Object.keys(root)) add(key, root[key]);
  return params;
}

function isWithinDepth(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((field) => isWithinDepth(field, depth - 1));
}

/** Undoes Python's `str` of `None` and of a list or a tuple, so that they read the same from every tracker. */
export function fromPythonText(text: string): string | undefined {
  if (text === 'None') return undefined;
  if (!/^(\[.*\]|\(.*,.*\))$/.test(text) || text.includes('"')) return text;
  const list = tryJson(`[${text.slice(1, -1).replace(/,$/, '').replaceAll("'", '"')}]`);
  return list !== undefined && isWithinDepth(list, DEEPEST_PARAMS) ? JSON.stringify(list) : text;
}

/** For a tracker that keeps every value as text. Digits that a number would lose, as in `007`, keep it text. */
export function fromUntypedText(text: string): Params[string] | undefined {
  const word = text.trim();
  if (/^(true|false)$/i.test(word)) return word.toLowerCase() === 'true';
  if (/^-?(0|[1-9]\d*)$/.test(word)) return Number.isSafeInteger(Number(word)) ? Number(word) : text;
  if (/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d{1,3})?$/i.test(word) && Number.isFinite(Number(word))) return Number(word);
  return fromPythonText(text);
}
