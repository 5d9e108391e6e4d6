import type { ObservedValueOf } from 'rxjs';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
type Check<Actual, Expected> = Same<Actual, Expected> extends true ? [] : [butItIs: Actual];

/** `typeOf(value).is<T>()` compiles only if the type is exactly T, and `typeOf(stream$).emits<T>()` likewise. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Check<Actual, Expected>): void;
  emits<Expected>(...mismatch: Check<ObservedValueOf<Actual>, Expected>): void;
};
