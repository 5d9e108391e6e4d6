import fc from 'fast-check';
import { from } from 'rxjs';
import { windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { collect } from '../support/assertions.js';
import { assertAccurateMean, exactMoments } from '../support/exact.js';
import { check } from '../support/tensors.js';

test('a window whose finite values are all equal gives exactly that value, whatever has left it or is skipped', () => {
  const runs = fc.array(
    fc.tuple(fc.constantFrom(0.1, 0.7, 1e18, 1.7e308, NaN, Infinity), fc.integer({ min: 1, max: 9 })),
  );
  return check(fc.tuple(runs, fc.integer({ min: 1, max: 8 })), 500, async ([stretches, size]) => {
    const values = stretches.flatMap(([value, length]) => new Array<number>(length).fill(value));
    const means = await collect(from(values).pipe(windowedMean(size, { nonFinite: 'skip' })));
    means.forEach((mean, index) => {
      const window = values.slice(Math.max(0, index + 1 - size), index + 1).filter(Number.isFinite);
      assertAccurateMean(mean, exactMoments(window), `input ${index}`);
    });
  });
});

test('records of numbers may change their keys, order and kinds at any input', async () => {
  const inputs: any[] = [
    { a: 1, b: 10 },
    { a: 3, b: 30 },
    { b: 50, a: 5 },
    { b: 70 },
    { b: 90, c: 2 },
    { b: null, c: 4 },
  ];
  inputs.push({ c: 6 }, Object.create({ c: 100 }), { c: true });
  assert.equal(await collect(from(inputs).pipe(windowedMean(2))), [
    { a: 1, b: 10 },
    { a: 2, b: 20 },
    { b: 40, a: 4 },
    { b: 60 },
    { b: 80, c: 2 },
    { c: 3 },
    { c: 5 },
    {},
    { c: 3.5 },
  ]);
});

test.run();
