import type { Observable } from 'rxjs';
import { isPromise, isSubscribable } from '../../src/core/checks/index.js';

/** Whether `value` gives its values later: an observable of any copy of RxJS, or a promise. */
export function isLive(value: unknown): value is Observable<unknown> | PromiseLike<unknown> {
  return isSubscribable(value) || isPromise(value);
}
