// Faults that any statistic can have, ruled out for quantiles, histograms and covariance alike.
import { from, Subject } from 'rxjs';
import { correlation, quantile, scanCovariance, scanHistogram, scanQuantiles } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, collect, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';
import { dtypes, flat, layOut, layouts } from '../support/tensors.js';

const edges = [0, 2.5, 4.5, 15, 252];
const transposed = (rows: number[][]) => rows[0].map((_, column) => rows.map((row) => row[column]));
const meanOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each kind with a check of a snapshot against the samples, by feature, that it should hold. */
const kinds: Record<string, [(options?) => any, (stats, columns: number[][]) => void]> = {
  quantiles: [
    (options) => scanQuantiles(options),
    (sketch, columns) => {
      const sorted = columns.map((column) => [...column].sort((a, b) => a - b));
      const { length } = sorted[0];
      const shares = sorted[0].map((_, rank) => (rank + 0.5) / length);
      assertClose(quantile(sketch, shares).map(flat), transposed(sorted), 0.01);
      assertClose(
        [flat(sketch.min), flat(sketch.max)],
        [0, -1].map((end) => sorted.map((column) => column.at(end))),
        0,
      );
    },
  ],
  histogram: [
    (options) => scanHistogram({ edges, ...options }),
    ({ bins, below, above, nan }, columns) => {
      const between = (low: number, high: number) =>
        columns.map((column) => column.filter((x) => x >= low && x < high).length);
      assert.equal(flat(bins), transposed(edges.slice(1).map((top, bin) => between(edges[bin], top))).flat());
      assert.equal([below, above, nan].map(flat), [between(-Infinity, 0), between(252, Infinity), between(0, 0)]);
    },
  ],
  covariance: [
    (options) => scanCovariance(options),
    ({ mean, covariance }, columns) => {
      const centred = columns.map((column) => column.map((x) => x - meanOf(column)));
      assertClose(flat(mean), columns.map(meanOf));
      assertClose(
        flat(covariance),
        centred.flatMap((x) => centred.map((y) => meanOf(x.map((own, row) => own * y[row])))),
        1e-12,
      );
    },
  ],
};

for (const [name, [operator, checkValues]] of Object.entries(kinds)) {
  function assertHolds(stats, ...columns: number[][]) {
    assert.is(stats.count, columns[0].length);
    checkValues(stats, columns);
  }

  test(`${name}: what has left a window leaves no trace`, async () => {
    for (const odd of [1e18, Infinity, -Infinity, NaN]) {
      const all = await collect(from([1, odd, 2, 4, 7]).pipe(operator({ window: 2 })));
      assertHolds(all[3], [2, 4]);
      assertHolds(all[4], [4, 7]);
    }
  });

  test(`${name}: a window of time, and a reset, forget`, async () => {
    const times = [0, 60, 120];
    assertHolds(
      await lastOf([99, 2, 4], operator({ window: { duration: 100, clock: { now: () => times.shift() } } })),
      [2, 4],
    );
    assertHolds(await lastOf([99, 2, 4], operator({ resetOn: (value: number) => value < 10 })), [2, 4]);
  });

  test(`${name}: two subscribers resume from one snapshot, and leave it alone`, async () => {
    const resumeFrom = await lastOf([1, 3], operator());
    const source = new Subject<number>();
    const resumed$ = source.pipe(operator({ resumeFrom }));
    const both = Promise.all([collect(resumed$), collect(resumed$)]);
    from([8]).subscribe(source);
    for (const [stats] of await both) assertHolds(stats, [1, 3, 8]);
    assertHolds(resumeFrom, [1, 3]);
  });

  test(`${name}: a missing key is no update, and no zero`, async () => {
    const { loss, val } = await lastOf([{ loss: 4, val: null }, { loss: 2, val: 9 }, { loss: 3 }], operator());
    assertHolds(loss, [4, 2, 3]);
    assertHolds(val, [9]);
  });

  test(`${name}: a sample counts by its weight`, async () => {
    const inputs = [
      { loss: 1, n: 3 },
      { loss: 99, n: 0 },
      { loss: 6, n: 2 },
    ];
    assertHolds(await lastOf(inputs, operator({ select: ({ loss }) => loss, weight: ({ n }) => n })), [1, 1, 1, 6, 6]);
  });

  test(`${name}: a fully masked batch adds nothing`, async () => {
    const inputs = [
      { x: [[9], [NaN]], m: [0, 0] },
      { x: [[2], [4]], m: [1, 1] },
    ];
    const [none, some]: any[] = await collect(
      from(inputs).pipe(operator({ select: ({ x }) => x, mask: ({ m }) => m })),
    );
    assert.is(none.count, 0);
    assertHolds(some, [2, 4]);
  });

  test(`${name}: every number type and layout gives the same values`, async () => {
    for (const Kind of Object.values(dtypes)) {
      for (const layout of layouts) {
        const input = layOut([120, 1, 124, 3, 100, 8], [3, 2], layout, Kind);
        assertHolds(await lastOf([input], operator()), [120, 124, 100], [1, 3, 8]);
      }
    }
    const wide = [2 ** 24, 1, 1, 1, 1];
    assertHolds(await lastOf([Float32Array.from(wide)], operator({ featureAxis: null })), wide);
    assertHolds(await lastOf([-5, -2, -8], operator()), [-5, -2, -8]);
  });

  test(`${name}: masks line up by the axes that were named`, async () => {
    const input = [
      [
        [1, 3],
        [10, 30],
      ],
      [
        [5, 99],
        [20, 99],
      ],
    ];
    const mask = () => [
      [1, 1],
      [1, 0],
    ];
    assertHolds(await lastOf([input], operator({ featureAxis: 1, mask })), [1, 3, 5], [10, 30, 20]);
  });
}

test('with no samples, quantiles, means, covariances and correlations are NaN', async () => {
  const mask = () => 0;
  const [sketch, stats] = [await lastOf([[1]], scanQuantiles({ mask })), await lastOf([[1]], scanCovariance({ mask }))];
  const results = [quantile(sketch, 0.5), sketch.min, sketch.max, stats.mean, stats.covariance, correlation(stats)];
  assertClose(results.map(plain), [[NaN], [NaN], [NaN], [NaN], [[NaN]], [[NaN]]]);
});

test.run();
