import { spawnSync } from 'node:child_process';
import * as library from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows } from '../support/assertions.js';
import { hasPrometheus, NO_PROMETHEUS } from '../support/prometheus.js';
import { lastOf } from '../support/splits.js';

const rows = [
  [1, 10],
  [2, 20],
  [3, Infinity],
];
const featureNames = ['age', 'a "b"\\\n\ud800ß'];
const pair = { predictions: rows, targets: [0, 1, 1] };
const everyKind = {
  inputs: await lastOf([rows], library.scanMoments({ featureNames, order: 4 })),
  latency: await lastOf([1, 2, 3], library.scanDistribution()),
  sketch: await lastOf([rows], library.scanQuantiles({ groupBy: () => ['web', '', 'web'] })),
  sizes: await lastOf([0.5, 1.5, -1, NaN, 9], library.scanHistogram({ edges: [0, 1, 2] })),
  pairs: await lastOf([rows], library.scanCovariance()),
  val: await lastOf([pair], library.scanClassification({ from: 'logits', classes: featureNames, topK: [1] })),
  fit: await lastOf([{ ...pair, predictions: [1, 1, 1] }], library.scanRegression()),
  longest: await lastOf([4], library.scanStats(library.defineStatistic({ name: 'max', of: Number, merge: Math.max }))),
  '1st/größe': { 'a\nb': 1, absent: undefined },
  scores: [0.5, NaN],
};

test('features, classes and groups are labels, and each family is in one piece', () => {
  const lines = toPrometheus(everyKind).split('\n');
  const expected = [
    'inputs_mean{feature="age"} 2',
    'inputs_max{feature="a \\"b\\"\\\\\\n\ufffdß"} +Inf',
    'latency{quantile="0.5"} 2',
    'latency_count 3',
    'sketch_min{group="web",feature="0"} 1',
    'sizes_bucket{le="-5e-324"} 1',
    'sizes_bucket{le="2"} 3',
    'sizes_bucket{le="+Inf"} 5',
    'val_class_recall{class="age"} 0',
    'fit_max_error 1',
    'longest 4',
    '_1st_gr__e{group="a\\nb"} 1',
    'scores{feature="1"} NaN',
  ];
  assert.equal(
    expected.filter((line) => !lines.includes(line)),
    [],
  );
  const types = lines.filter((line) => line.startsWith('# TYPE'));
  assert.is(new Set(types).size, types.length);
});

test('names and labels that collide are refused', () => {
  const { inputs, latency } = everyKind;
  assertThrows(() => toPrometheus({ 'a/b': 1, 'a.b': 2 }), 'RangeError', '"a/b"', '"a.b"', 'rename');
  assertThrows(() => toPrometheus({ inputs, inputs_mean: 1 }), 'RangeError', 'inputs_mean');
  assertThrows(() => toPrometheus({ latency, latency_sum: 1 }), 'RangeError', 'latency_sum');
  assertThrows(() => toPrometheus({ mixed: { a: 1, b: latency } }), 'RangeError', 'name of its own');
  assertThrows(() => toPrometheus({ inputs }, { labels: { feature: 'x' } }), 'RangeError', '"feature"');
  assertThrows(() => toPrometheus({ a: 1 }, { labels: { __name__: 'x' } }), 'RangeError', 'reserve');
  assertThrows(() => toPrometheus(inputs), 'TypeError', '{latency: stats}');
  assertThrows(() => toPrometheus({ a: 'text' }), 'TypeError', '"a"');
});

if (!hasPrometheus) test.skip(NO_PROMETHEUS);
else {
  test('promtool has no complaint about any kind', () => {
    const input = toPrometheus(everyKind, { labels: { 'my model': 'v"2"', rank: 0 }, groupLabel: 'source' });
    const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
    assert.equal([status, stderr], [0, '']);
  });
}

test.run();
