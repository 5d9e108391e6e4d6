import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import * as library from 'rxjs-metrics';
import { toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows } from '../support/assertions.js';
import { hasPrometheus, NO_PROMETHEUS, withPrometheus } from '../support/prometheus.js';
import { lastOf } from '../support/splits.js';

const rows = [
  [1, 10],
  [2, 20],
  [3, Infinity],
];
const featureNames = ['age', 'a "b"\\\n\ud800ß'];
const pair = { predictions: rows, targets: [0, 1, 1] };
// In no order, as samples that follow from one another count for fewer.
const steps = Array.from({ length: 200 }, (_, index) => (index * 73) % 200);
const reference = await lastOf(
  [steps.map((step) => [step, step])],
  library.scanDistribution({ featureNames: ['same', 'far'] }),
);
const drift = await lastOf([steps.map((step) => [step, step + 100])], library.detectDrift(reference, { window: 1 }));
const ties = await lastOf([0, 1, 1, 2, 2, 3], library.scanHistogram({ edges: [0, 1, 3] }));
const linesOf = (...args: Parameters<typeof toPrometheus>) =>
  toPrometheus(...args)
    .split('\n')
    .filter((line) => /^\w/.test(line));

const everyKind = {
  drift,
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

test('a bucket holds exactly the values up to its le', () => {
  assert.equal(linesOf({ ties }), [
    'ties_bucket{le="-5e-324"} 0',
    'ties_bucket{le="0.9999999999999999"} 1',
    'ties_bucket{le="3"} 6',
    'ties_bucket{le="+Inf"} 6',
    'ties_count 6',
  ]);
});

test('each level of records has a label, and a list of labels also parts one key', () => {
  const sites = { eu: { search: 1 }, us: { 'a/b': 2 } };
  assert.equal(linesOf({ sites }), ['sites{group="eu",group2="search"} 1', 'sites{group="us",group2="a/b"} 2']);
  assert.equal(linesOf({ sites, joined: { 'eu/a/b': 3 } }, { groupLabel: ['site', 'route'] }), [
    'sites{site="eu",route="search"} 1',
    'sites{site="us",route="a/b"} 2',
    'joined{site="eu",route="a/b"} 3',
  ]);
  assert.equal(linesOf({ joined: { 'eu/a': 3 } }, { groupLabel: 'site' }), ['joined{site="eu/a"} 3']);
});

test('the quantiles can be chosen', () => {
  const { latency } = everyKind;
  assert.equal(linesOf({ latency }, { quantiles: [0.1, 0.999] }).slice(0, 3), [
    'latency{quantile="0.1"} 1',
    'latency{quantile="0.999"} 3',
    'latency_count 3',
  ]);
  assertThrows(() => toPrometheus({ latency }, { quantiles: [99] }), 'RangeError', 'quantiles', '[0, 1]');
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

  test('Prometheus reads verdicts, nested groups and bounds, and sees no counter fall as a window moves on', async () => {
    const batches = [
      [[1], [2], [3], [4]],
      [[0.5], [1.5]],
    ];
    const windowsAfter = async (inputs: number) => ({
      sketch: await lastOf(batches.slice(0, inputs), library.scanQuantiles({ window: 1 })),
      bins: await lastOf(batches.slice(0, inputs), library.scanHistogram({ edges: [0, 1, 2, 5], window: 1 })),
    });
    const fixed = { drift, ties, sites: { eu: { search: everyKind.latency } } };
    const options = { groupLabel: ['site', 'route'], quantiles: [0.5, 0.999] };
    let page = toPrometheus({ ...fixed, ...(await windowsAfter(1)) }, options);
    const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input: page, encoding: 'utf8' });
    assert.equal([status, stderr], [0, '']);
    assert.not.match(page, /# TYPE bins\w* histogram/);

    const server = createServer((_, response) =>
      response.setHeader('Content-Type', 'text/plain; version=0.0.4').end(page),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    try {
      await withPrometheus(`127.0.0.1:${(server.address() as AddressInfo).port}`, async (query) => {
        const valuesOf = async (text: string) => (await query(text)).map(({ value }) => Number(value[1]));
        assert.equal(
          (await query('drift_alarm == 1')).map(({ metric }) => metric.feature),
          ['far'],
        );
        assert.equal(await valuesOf('drift_score{feature="far"}'), [0.5]);
        assert.equal(await valuesOf('sites{site="eu",route="search",quantile="0.999"}'), [3]);
        for (const { metric, value } of await query('ties_bucket')) {
          const bound = Number(metric.le.replace('Inf', 'Infinity'));
          assert.is(Number(value[1]), [0, 1, 1, 2, 2, 3].filter((tie) => tie <= bound).length);
        }
        assert.equal(await valuesOf('sketch_samples'), [4]);

        page = toPrometheus({ ...fixed, ...(await windowsAfter(2)) }, options);
        assert.equal(await valuesOf('sketch_samples == 2 and bins_samples == 2'), [2]);
        assert.equal(await valuesOf('histogram_quantile(0.5, bins_bucket)'), [1 - 2 ** -53]);
        assert.equal(await valuesOf('absent({__name__=~"(sketch|bins)_count"})'), [1]);
      });
    } finally {
      server.close().closeAllConnections();
    }
  });
}

test.run();
