// Never rewrite the fixtures: every later release must open them. Each holds the samples [1, −10], [3, 0] and [8, 80]
// under "xs", and 1, 2, NaN (skipped) and 6 with the weights 1, 1, 1 and 2 under "loss", from a run "worker-0".
import { readFileSync } from 'node:fs';
import {
  correlation,
  parseStats,
  quantile,
  scanCovariance,
  scanHistogram,
  scanQuantiles,
  serializeStats,
} from 'rxjs-metrics';
import { decodeStats, encodeStats } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';
import { lastOf } from '../support/splits.js';

const textOf = (kind: string) => readFileSync(`test/statistics/fixtures/${kind}-v1.json`, 'utf8');

test('quantiles of version 1 open whole, and resume', async () => {
  const stored = parseStats<any>(textOf('quantiles'));
  const { xs, loss } = stored;
  assertClose(
    quantile(xs, [0, 0.5, 1]).map(plain),
    [
      [1, -10],
      [3, 0],
      [8, 80],
    ],
    0.01,
  );
  assertClose(quantile(loss, [0.25, 0.5, 0.51]), [1, 2, 6], 0.01);
  assert.equal([xs.weighted, loss.weighted, loss.count, loss.skipped, loss.origin], [false, true, 4, 1, 'worker-0']);
  const resumed = await lastOf(
    [
      {
        xs: [
          [3, -10],
          [2, -10],
        ],
      },
    ],
    scanQuantiles({ resumeFrom: stored }),
  );
  assertClose(
    quantile(resumed.xs, [0.25, 0.5, 0.75]).map(plain),
    [
      [2, -10],
      [3, -10],
      [3, 0],
    ],
    0.01,
  );
});

test('a histogram of version 1 opens whole, and resumes', async () => {
  const stored = parseStats<any>(textOf('histogram'));
  const { xs, loss } = await lastOf([{ loss: 0 }], scanHistogram({ edges: [0, 2, 8], resumeFrom: stored }));
  assert.equal([xs.bins, xs.below, xs.above, xs.nan].map(plain), [
    [
      [1, 2],
      [1, 0],
    ],
    [0, 1],
    [0, 1],
    [0, 0],
  ]);
  assert.equal([plain(loss.bins), loss.count, loss.skipped], [[2, 3], 5, 1]);
});

test('a covariance of version 1 opens whole, and resumes', async () => {
  const stored = parseStats<any>(textOf('covariance'));
  const matrix = [
    [26 / 3, 350 / 3],
    [350 / 3, 14_600 / 9],
  ];
  assertClose([plain(stored.xs.mean), plain(stored.xs.covariance)], [[4, 70 / 3], matrix]);
  const { xs, loss } = await lastOf([{ loss: 5 }], scanCovariance({ resumeFrom: stored }));
  assertClose(
    [plain(xs.covariance), loss.count, loss.mean, loss.covariance, correlation(loss)],
    [matrix, 5, 4, 4.4, 1],
  );
});

test('each kind survives an .npz file', () => {
  for (const kind of ['quantiles', 'histogram', 'covariance']) {
    const stats = parseStats(textOf(kind));
    assert.is(serializeStats(decodeStats(encodeStats(stats, 'npz'))), serializeStats(stats));
  }
});

const faults: Record<string, [edit: (fields) => unknown, fact: string][]> = {
  quantiles: [
    [(fields) => (fields.relativeError = [0]), '"relativeError"'],
    [(fields) => (fields.maxBins = [0.5]), '"maxBins"'],
    [(fields) => (fields.weighted = [2]), '"weighted"'],
    [(fields) => (fields.binsPerFeature = [1e15, 3]), '"binKeys"'],
    [(fields) => (fields.binsPerFeature = [2.5, 3.5]), '"binsPerFeature"'],
    [(fields) => fields.binKeys.reverse(), 'rising'],
    [(fields) => (fields.binKeys[0] = 'NaN'), '"binKeys"'],
    [(fields) => (fields.binWeights[0] = 0), '"binWeights"'],
    [(fields) => (fields.counts[0] = 4), 'the sum of'],
    [(fields) => (fields.min[0] = 9), '"min"'],
  ],
  histogram: [
    [(fields) => fields.edges.reverse(), '"edges"'],
    [(fields) => (fields.bins[0] = -1), 'negative'],
    [(fields) => (fields.counts[0] = 'NaN'), 'NaN in "counts"'],
  ],
  covariance: [
    [(fields) => (fields.count = [-1]), '"count"'],
    [(fields) => (fields.products[2] = -1), 'negative variance'],
    [(fields) => (fields.covariance[3] = -1), 'negative variance'],
  ],
};

for (const [kind, edits] of Object.entries(faults)) {
  test(`${kind}: a field that is missing, short or impossible is a FormatError that names it`, () => {
    function assertRefused(edit: (fields) => unknown, fact: string) {
      const json = JSON.parse(textOf(kind));
      edit(json.record.xs.fields);
      assertThrows(() => parseStats(JSON.stringify(json)), 'FormatError', fact);
    }
    for (const [edit, fact] of edits) assertRefused(edit, fact);
    for (const name of Object.keys(JSON.parse(textOf(kind)).record.xs.fields)) {
      assertRefused((fields) => delete fields[name], `"${name}"`);
      assertRefused((fields) => (fields[name] = []), `"${name}"`);
    }
  });
}

test.run();
