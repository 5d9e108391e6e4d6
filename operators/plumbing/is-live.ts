import type { Observable } from 'rxjs';

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** Whether `value` gives its values later: an observable of any copy of RxJS, or a promise. */
export function isLive(value: unknown): value is Observable<unknown> | PromiseLike<unknown> {
  return typeof (value as Observable<unknown> | undefined)?.subscribe === 'function' || isPromise(value);
}
