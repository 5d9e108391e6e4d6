// A user's summary as it is stored: an outline of words in depth-first order, and all its numbers in one array.
import { describe, formatError, getField, isPlainRecord, setField, typeError } from '../../core/checks/index.js';
import { concat, isTypedArray } from '../../core/tensor/index.js';

/** Deep enough for any summary, and reached at once by one that holds itself. */
const DEEPEST = 100;

const CONSTANTS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null, undefined };

const listKinds = (): Record<string, { from(values: Float64Array): unknown }> => ({
  numbers: Array,
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
});

const bigListKinds = (): Record<string, { from(values: bigint[]): unknown }> => ({ BigInt64Array, BigUint64Array });

export function flattenValue(root: unknown): { outline: string[]; numbers: Float64Array } {
  const outline: string[] = [];
  const lists: Float64Array[] = [];

  function addNumbers(word: string, values: ArrayLike<number>): void {
    outline.push(word);
    lists.push(Float64Array.from(values));
  }

  function walk(value: unknown, path: string, depth: number): void {
    const tag = isTypedArray(value) ? (value as Float64Array)[Symbol.toStringTag] : '';
    if (depth > DEEPEST)
      throw typeError(`expected a value at most ${DEEPEST} levels deep, got one that may hold itself`);
    if (value === null || value === undefined || typeof value === 'boolean') outline.push(String(value));
    else if (typeof value === 'number') addNumbers('number', [value]);
    else if (typeof value === 'string') outline.push(`text:${value}`);
    else if (Object.hasOwn(listKinds(), tag)) addNumbers(`${tag}:${(value as number[]).length}`, value as number[]);
    else if (Object.hasOwn(bigListKinds(), tag)) outline.push(`${tag}:${(value as bigint[]).join(',')}`);
    else if (Array.isArray(value)) walkList(Array.from(value), path, depth);
    else if (isPlainRecord(value)) walkRecord(value, path, depth);
    else {
      throw typeError(
        `expected ${path} to be plain data, got ${describe(value)}; ` +
          'keep the summary in numbers, strings, arrays, typed arrays and records',
      );
    }
  }

  function walkList(list: unknown[], path: string, depth: number): void {
    if (list.every((item) => typeof item === 'number')) return addNumbers(`numbers:${list.length}`, list);
    outline.push(`list:${list.length}`);
    list.forEach((item, index) => walk(item, `${path}[${index}]`, depth + 1));
  }

  function walkRecord(record: Record<string, unknown>, path: string, depth: number): void {
    outline.push(`record:${Object.keys(record).length}`);
    for (const [key, field] of Object.entries(record)) {
      outline.push(`text:${key}`);
      walk(field, `${path}.${key}`, depth + 1);
    }
  }

  walk(root, 'value', 0);
  return { outline, numbers: concat(Float64Array, lists) };
}

/** The reverse of `flattenValue`, for data from outside. */
export function rebuildValue(outline: readonly unknown[], numbers: Float64Array): unknown {
  let wordsRead = 0;
  let numbersRead = 0;

  function check(holds: boolean): void {
    if (holds) return;
    throw formatError(`expected an "outline" that matches the "numbers", got one that fails at word ${wordsRead}`);
  }

  function takeNumbers(count: number): Float64Array {
    check(numbersRead + count <= numbers.length);
    return numbers.subarray(numbersRead, (numbersRead += count));
  }

  function read(depth: number): unknown {
    const word = outline[wordsRead++] as string;
    check(typeof word === 'string' && depth <= DEEPEST);
    if (Object.hasOwn(CONSTANTS, word)) return CONSTANTS[word];
    if (word === 'number') return takeNumbers(1)[0];
    const [kind] = word.split(':', 1);
    const rest = word.slice(kind.length + 1);
    if (kind === 'text') return rest;
    const bigList = getField(bigListKinds(), kind);
    if (bigList) {
      const items = rest === '' ? [] : rest.split(',');
      check(items.every((item) => /^-?\d{1,20}$/.test(item)));
      return bigList.from(items.map(BigInt));
    }

    check(/^\d+$/.test(rest));
    const length = Number(rest);
    const list = getField(listKinds(), kind);
    if (list) return list.from(takeNumbers(length));
    check((kind === 'list' || kind === 'record') && length <= outline.length - wordsRead);
    if (kind === 'list') return Array.from({ length }, () => read(depth + 1));
    const record: Record<string, unknown> = {};
    for (let field = 0; field < length; field++) {
      const key = read(depth + 1);
      check(typeof key === 'string');
      setField(record, key as string, read(depth + 1));
    }
    return record;
  }

  const value = read(0);
  check(wordsRead === outline.length && numbersRead === numbers.length);
  return value;
}
