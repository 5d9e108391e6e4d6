// Promises and observables, told by their methods, as they may come from any library.

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

export function isSubscribable(value: unknown): boolean {
  return typeof (value as { subscribe?: unknown } | undefined)?.subscribe === 'function';
}

/** What to do about a promise or an observable that came as an input, in place of what it gives. */
export function flatteningAdvice(input: unknown): string | undefined {
  if (isPromise(input)) return 'await it, or in a stream put concatAll() first';
  return isSubscribable(input) ? 'subscribe to it, or in a stream put mergeAll() first' : undefined;
}
