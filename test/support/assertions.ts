import { lastValueFrom, toArray, type Observable } from 'rxjs';
import * as assert from 'uvu/assert';

/** Everything that a stream emits, once it completes. */
export const collect = <T>(stream$: Observable<T>) => lastValueFrom(stream$.pipe(toArray()));

/** A number as itself, and an ndarray (or its structured clone) as nested arrays. */
export function plain(value: any): any {
  if (typeof value === 'number') return value;
  const walk = (axis: number, position: number): any =>
    axis === value.shape.length
      ? value.data[position]
      : Array.from({ length: value.shape[axis] }, (_, index) => walk(axis + 1, position + index * value.stride[axis]));
  return walk(0, value.offset);
}

/** Numbers, or nested arrays of them, agree within a relative tolerance. NaN and Infinity must match exactly. */
export function assertClose(actual: any, expected: any, tolerance = 1e-14, place = '') {
  if (Array.isArray(expected)) {
    assert.is(actual.length, expected.length, `${place}: length`);
    expected.forEach((item, index) => assertClose(actual[index], item, tolerance, `${place}[${index}]`));
    return;
  }
  const agree = Number.isFinite(expected)
    ? typeof actual === 'number' && Math.abs(actual - expected) <= tolerance * Math.abs(expected)
    : Object.is(actual, expected);
  if (!agree) assert.unreachable(`${place}: expected ${expected}, got ${actual}`);
}

function assertError(error: any, name: string, facts: (string | RegExp)[]) {
  assert.is(error?.name, name, `expected a ${name}, got ${error?.stack ?? error}`);
  for (const fact of facts) assert.match(error.message, fact, `expected ${fact} in: ${error.message}`);
}

/** `work` throws an error of this name, whose message has each of the facts. */
export function assertThrows(work: () => unknown, name: string, ...facts: (string | RegExp)[]) {
  try {
    work();
  } catch (error) {
    return assertError(error, name, facts);
  }
  assert.unreachable(`expected a ${name}, but nothing was thrown`);
}

/** A stream or a promise fails with an error of this name, whose message has each of the facts. */
export async function assertFails(
  work: Observable<unknown> | Promise<unknown>,
  name: string,
  ...facts: (string | RegExp)[]
) {
  try {
    await ('then' in work ? work : collect(work));
  } catch (error) {
    return assertError(error, name, facts);
  }
  assert.unreachable(`expected a ${name}, but nothing failed`);
}
