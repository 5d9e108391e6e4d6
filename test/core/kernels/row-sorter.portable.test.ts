import { deepStrictEqual } from 'node:assert';
import { from } from 'rxjs';
import { scanMoments, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { RowSorter } from '../../../src/core/kernels/index.js';
import { toFloat64 } from '../../../src/core/tensor/index.js';
import { collect } from '../../support/assertions.js';
import { lastOf } from '../../support/splits.js';
import { dtypes, flat, layOut, layouts, randomFrom, sizeOf } from '../../support/tensors.js';

const random = randomFrom(11);
const below = (limit: number) => Math.floor(random() * limit);

test('each group gets its own rows, in any dtype and layout, within one tile or over several', () => {
  const sorter = new RowSorter();
  const kinds = Object.values(dtypes);
  let turn = 0;
  for (const shape of [[5, 3], [33_000], [1024, 32], [1100, 3, 11], [70, 512], [3, 4097], [300, 0], [129, 1]]) {
    const values = new Float64Array(sizeOf(shape)).map(() => below(99));
    const width = sizeOf(shape.slice(1));
    for (const count of [2, 7, 300]) {
      const lists: number[][] = [];
      for (let row = 0; row < shape[0]; row++) (lists[below(count)] ??= []).push(row);
      const groups = lists.filter(Boolean);
      const expected = groups.map((rows) =>
        Float64Array.from(rows.flatMap((row) => [...values.subarray(row * width, (row + 1) * width)])),
      );
      // A dense part of a larger buffer, and one other layout.
      const Kind = kinds[turn++ % kinds.length];
      const data = Kind.from([1, 2, 3, ...values, 4] as never).subarray(1);
      const dense = { ...layOut(values, shape, 'row-major'), data, offset: 2 };
      for (const view of [dense, layOut(values, shape, layouts[turn % layouts.length], Kind)]) {
        deepStrictEqual(sorter.split(view, groups).map(toFloat64), expected, `${Kind.name} of shape ${shape}`);
      }
    }
  }
});

test('a key for each row gives what a stream of each group gives, at every step', async () => {
  const batches = Array.from({ length: 6 }, (_, step) => {
    const rows = Array.from({ length: 200 - 30 * step }, () => Array.from({ length: 6 }, () => below(1000) / 8));
    return rows.map((values, row) => ({ values: Float32Array.from(values), key: row % 3, weight: below(4) }));
  });
  const reading = { select: (rows) => rows.map(({ values }) => values), featureAxis: -1 };
  for (const options of [reading, { ...reading, weight: (rows) => rows.map(({ weight }) => weight) }] as any[]) {
    for (const operator of [(more) => windowedMean(2, more), (more) => scanMoments(more)] as any[]) {
      const groupBy = (rows) => Int32Array.from(rows, ({ key }) => key);
      const grouped = await collect<any>(from(batches).pipe(operator({ ...options, groupBy })));
      const figuresOf = (result) => (result.kind ? [result.counts, result.mean, result.variance] : [result]).map(flat);
      for (const key of [0, 1, 2]) {
        const own = batches.map((rows) => rows.filter((row) => row.key === key));
        const alone = await collect(from(own).pipe(operator(options)));
        assert.equal(
          grouped.map((record) => figuresOf(record[key])),
          alone.map(figuresOf),
        );
      }
    }
  }
});

test('a number and its text are one group, whatever its size or sign', async () => {
  const keys = [1, '1', 1025, -0, 0, 0.5, '1025', -1, 2 ** 32 + 1, 1, 1023, Infinity];
  const groups = await lastOf([keys.map(() => 1)], scanMoments({ groupBy: () => keys }));
  const counts = Object.fromEntries(Object.entries<any>(groups).map(([key, { count }]) => [key, count]));
  assert.equal(counts, { 0: 2, 1: 3, 1023: 1, 1025: 2, 0.5: 1, '-1': 1, 4294967297: 1, Infinity: 1 });
});

test.run();
