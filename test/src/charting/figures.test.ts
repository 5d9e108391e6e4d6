import fc from 'fast-check';
import { moments } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  alignRuns,
  binAxis,
  featureProfile,
  formatValue,
  linearAxis,
  logAxis,
  metricForm,
  momentSpreads,
  toCsv,
  type Axis,
} from '../../../src/charting/index.js';
import { assertClose } from '../../support/assertions.js';

const labels = (axis: Axis) => axis.ticks(6).map(({ label }) => label);

test('runs are aligned by step, interpolated between their points and never extended', () => {
  const { x, mean, std, count } = alignRuns([
    { x: [0, 2, 4], y: [0, 2, 4] },
    { x: [1, 2, 3], y: [3, 6, NaN] },
  ]);
  assert.equal(
    [x, mean, count],
    [
      [0, 1, 2, 3, 4],
      [0, 2, 4, 3, 4],
      [1, 2, 2, 1, 1],
    ],
  );
  assertClose(std, [NaN, Math.SQRT2, Math.sqrt(8), NaN, NaN]);
  assert.equal(alignRuns([{ x: [0], y: [NaN] }]).count, [0]);
});

test('any finite range gets an axis that holds it, with a few distinct ticks', () => {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
  const close = fc
    .tuple(finite, fc.integer({ min: 0, max: 17 }))
    .map(([value, digits]) => [value, value * (1 - 10 ** -digits)]);
  const property = fc.property(fc.oneof(fc.tuple(finite, finite), close), fc.boolean(), (ends, isLog) => {
    const [low, high] = ends.map((end) => (isLog ? Math.abs(end) || 1 : end)).sort((a, b) => a - b);
    const axis = isLog ? logAxis([low, high], 0.06) : linearAxis([low, high], { margin: 0.06 });
    for (const end of [low, high]) assert.ok(axis.toUnit(end) >= 0 && axis.toUnit(end) <= 1);
    const found = labels(axis);
    assert.ok(found.length >= 1 && found.length <= 12, `${found}`);
    assert.is(new Set(found).size, found.length, `${found}`);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test('ticks and values are written briefly', () => {
  assert.equal(labels(linearAxis([0, 0.3])).slice(0, 4), ['0', '0.05', '0.1', '0.15']);
  assert.equal(labels(linearAxis([0, 2500], { whole: true })), ['0', '500', '1k', '1.5k', '2k', '2.5k']);
  assert.equal(labels(linearAxis([1, 3], { whole: true })), ['1', '2', '3']);
  assert.equal(labels(logAxis([1e-5, 1], 0.06)), ['1e-5', '1e-4', '0.001', '0.01', '0.1', '1']);
  assert.equal(labels(binAxis(Float64Array.of(1, 10, 100, Infinity), [0, 3])), ['1', '10', '100', 'Infinity']);
  assert.equal([0.123456, 1e-7, 1234567.8, -2.5e30, NaN].map(formatValue), [
    '0.1235',
    '1e-7',
    '1,234,568',
    '-2.5e30',
    'NaN',
  ]);
});

test('the usual names of training and validation metrics are taken apart', () => {
  for (const name of ['val_loss', 'eval/loss', 'loss/validation', 'Test loss']) {
    assert.equal(metricForm(name), { base: 'loss', isHeldOut: true });
  }
  for (const name of ['loss', 'train/loss', 'loss_train'])
    assert.equal(metricForm(name), { base: 'loss', isHeldOut: false });
  for (const name of ['value_loss', 'interval', 'val']) assert.is(metricForm(name).base, name);
});

test('no text in a CSV can become a formula or another cell, and numbers stay numbers', () => {
  const csv = toCsv([['=1+1', '+a', '-a', '@a', ' =a', '\ta', 'a,"b";=c', -1]]);
  assert.is(csv, `"'=1+1","'+a","'-a","'@a","' =a","'\ta","a,""b"";=c",-1\r\n`);
});

test('all features together have the moments of their pooled values, without the non-finite features', () => {
  const { centre, std, low, high, isPartial } = momentSpreads(
    moments([
      [1, 5, NaN],
      [3, 7, 0],
    ]),
  ).overall();
  assertClose([centre, std, low, high], [4, Math.sqrt(5), 1, 7]);
  assert.ok(isPartial);
});

test('a profile of 150,000 features is small, and loses no extreme and no flag', () => {
  const data = Float64Array.from({ length: 300_000 }, (_, index) => (index < 150_000 ? -1 : 1));
  [data[31_337], data[100_000], data[149_999]] = [-50, 1, NaN];
  const { figures, flagged } = featureProfile(momentSpreads(moments({ data, shape: [2, 150_000] })));
  assert.ok(figures.low.length <= 512);
  assert.is(Math.min(...figures.low), -50);
  assert.equal([flagged.constant.features, flagged['non-finite'].features], [[100_000], [149_999]]);
});

test('the axis of a single point at 0 has plain labels', () => {
  assert.equal(labels(linearAxis([0, 0], { whole: true })), ['-1', '0', '1']);
});

test.run();
