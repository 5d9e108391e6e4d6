import { isObject } from '../../core/checks/index.js';

const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
// Far deeper than anything that is written, and shallow enough that foreign JSON cannot overflow the stack.
const DEEPEST = 32;

/**
 * 32-bit FNV-1a over the UTF-16 code units of a JSON value's compact text, with its keys sorted. Reformatting a file
 * keeps it; changing a value does not. It notices accidents and edits, and is no defence against forgery.
 */
export function checksumOf(json: unknown): string {
  let hash = FNV_OFFSET;
  function feed(text: string): void {
    for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  }
  function walk(value: unknown, depth: number): void {
    if (depth > DEEPEST) return;
    const isList = Array.isArray(value);
    if (!isList && !isObject(value)) return feed(JSON.stringify(value));
    feed(isList ? '[' : '{');
    const keys = isList ? value.keys() : Object.keys(value).sort();
    let separator = '';
    for (const key of keys) {
      feed(isList ? separator : `${separator}${JSON.stringify(key)}:`);
      walk((value as Record<string | number, unknown>)[key], depth + 1);
      separator = ',';
    }
    feed(isList ? ']' : '}');
  }
  walk(json, 0);
  return (hash >>> 0).toString(16).padStart(8, '0');
}
