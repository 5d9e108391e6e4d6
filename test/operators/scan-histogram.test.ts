import { of } from 'rxjs';
import { combineStats, scanHistogram } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, plain } from '../support/assertions.js';
import { byEveryRoad, lastOf } from '../support/splits.js';
import { randomFrom } from '../support/tensors.js';

const tallies = ({ bins, below, above, nan }) => [bins, below, above, nan].map(plain);

test('a bin holds its lower edge, the last one its upper edge too, and the rest is counted apart', async () => {
  const values = [-Infinity, -5e-324, -0, 0.3, 0.1 + 0.2, 0.29999999999999993, 1, 1 + 2 ** -52, Infinity, NaN];
  const edges = [0, 0.3, 1];
  const histogram = await lastOf(values, scanHistogram({ edges }));
  assert.equal([histogram.count, histogram.edges, tallies(histogram)], [10, edges, [[2, 3], 2, 2, 1]]);
  const skipping = await lastOf(values, scanHistogram({ edges, nonFinite: 'skip' }));
  assert.equal([skipping.count, skipping.skipped, tallies(skipping)], [7, 3, [[2, 3], 1, 1, 0]]);
  const open = await lastOf(values, scanHistogram({ edges: [-Infinity, 0, Infinity] }));
  assert.equal(tallies(open), [[2, 7], 0, 0, 1]);
});

test('every road gives the exact counts', async () => {
  const random = randomFrom(5);
  const rows = Array.from({ length: 500 }, () => [Math.floor(random() * 11) / 10, random() ** 3]);
  const edges = [0, 0.001, 0.1, 0.2, 0.3, 0.7, 0.9, 1.5];
  const expected = [0, 1].map((feature) =>
    edges.slice(1).map((top, bin) => rows.filter((row) => row[feature] >= edges[bin] && row[feature] < top).length),
  );
  for (const [road, histogram] of await byEveryRoad(rows, (options) => scanHistogram({ edges, ...options }))) {
    assert.equal(tallies(histogram), [expected, [0, 0], [0, 0], [0, 0]], road);
  }
});

test('the bin axis comes after the kept axes', async () => {
  const input = [[[0, 1, 2]], [[2, 2, 9]]];
  const { bins, above } = await lastOf([input], scanHistogram({ edges: Uint8Array.of(0, 2, 4), featureAxis: [1, 0] }));
  assert.equal(
    [plain(bins), plain(above)],
    [
      [
        [
          [2, 1],
          [0, 2],
        ],
      ],
      [[0, 1]],
    ],
  );
});

test('only a feature that gets a sample decays', async () => {
  const operator = scanHistogram({ edges: [0, 1, 2], decay: 0.5, nonFinite: 'skip' });
  const histogram = await lastOf(
    [
      [0, 1],
      [7, 7],
      [1, NaN],
    ],
    operator,
  );
  assert.equal(tallies(histogram), [
    [
      [0.25, 1],
      [0, 0.5],
    ],
    [0, 0],
    [0.5, 1],
    [0, 0],
  ]);
});

test('the edges are copied at the call', async () => {
  const edges = [0, 1, 2];
  const operator = scanHistogram({ edges });
  edges.reverse();
  assert.equal((await lastOf([1], operator)).edges, [0, 1, 2]);
});

test('bad edges throw at the call, and say which', () => {
  assertThrows(() => scanHistogram({ edges: [0, 2, 1] }), 'RangeError', 'scanHistogram:', 'edge 2 is 1, after 2');
  for (const edges of [[], [1], [1, 1], [NaN, 1], [0, NaN]])
    assertThrows(() => scanHistogram({ edges }), 'RangeError', 'edges');
  for (const edges of [undefined, 10, ['0', '1']] as any[])
    assertThrows(() => scanHistogram({ edges }), 'TypeError', 'list the edges');
});

test('histograms with different edges do not merge, and too many bins are refused', async () => {
  const [a, b] = await Promise.all([2, 3].map((top) => lastOf([1], scanHistogram({ edges: [0, top] }))));
  assertThrows(() => combineStats(a, b), 'RangeError', '[0, 2]', '[0, 3]');
  const edges = Array.from({ length: 1001 }, (_, index) => index);
  await assertFails(of(new Uint8Array(20_000)).pipe(scanHistogram({ edges })), 'RangeError', '20000 features', 'fewer');
});

test.run();
