// What `postStats` and `fromPort` agree on.
import { isObject, type Rule } from '../../core/checks/index.js';

/** One end of a channel: a `Worker` or `MessagePort` of Node or a browser, `parentPort`, or a web worker's `self`. */
export interface Port {
  postMessage(message: unknown): void;
}

export const aPort: Rule = {
  expected: 'a Worker, a MessagePort, parentPort or self',
  hasType: (value) => typeof Object(value).postMessage === 'function',
  hint: (value) => (value === null ? 'parentPort is null outside a worker thread' : undefined),
};

/** The field that tells our messages from the others on a port. */
export const MARK = 'rxjs-metrics';

/** Shared memory, in which the receiver notes the serial number of the last message that it has read. */
export interface Receipt {
  readonly cell: Int32Array;
  readonly serial: number;
}

export type Message =
  | { readonly [MARK]: 'next'; readonly values: readonly unknown[]; readonly receipt?: Receipt }
  | { readonly [MARK]: 'error'; readonly error: unknown; readonly fields?: object }
  | { readonly [MARK]: 'complete' }
  | { readonly [MARK]: 'alive'; readonly lock: string; readonly site: string };

export const isMessage = (data: unknown): data is Message => isObject(data) && typeof data[MARK] === 'string';

/** A structured clone of an error loses its own fields, such as `code`, and any name but the standard ones. */
export function errorMessage(error: unknown): Message {
  if (typeof error !== 'object' || error === null || !('message' in error)) return { [MARK]: 'error', error };
  const isPlain = ([, value]: [string, unknown]): boolean => ['string', 'number', 'boolean'].includes(typeof value);
  const fields = Object.entries({ ...error, name: (error as Error).name }).filter(isPlain);
  return { [MARK]: 'error', error, fields: Object.fromEntries(fields) };
}

export function errorIn({ error, fields = {} }: Message & { [MARK]: 'error' }): unknown {
  for (const [name, value] of Object.entries(fields)) {
    if (Object(error)[name] === value) continue;
    Object.defineProperty(error, name, { value, writable: true, configurable: true, enumerable: name !== 'name' });
  }
  return error;
}
