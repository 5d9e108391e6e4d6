import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  formatShare,
  formatValue,
  formatWithin,
  linearAxis,
  logAxis,
  metricForm,
  nameFilter,
  runsAt,
  stepsOfAny,
  readClock,
  stepsAround,
  toCsv,
  type Axis,
} from '../../src/dashboard/series/index.js';
import { binAxis, formatEdge } from '../../src/dashboard/view/statistics/cell-axes.js';
import { assertClose } from '../support/assertions.js';

const labels = (axis: Axis) => axis.ticks(6).map(({ label }) => label);

test('runs are aligned by step, interpolated between their points and never extended', () => {
  const runs = [
    { x: [0, 2, 4], y: [0, 2, 4] },
    { x: [1, 2, 3], y: [3, 6, NaN] },
  ];
  const x = stepsOfAny(runs, [0, 4]);
  const [mean, std, count, interpolated] = (['mean', 'std', 'count', 'interpolated'] as const).map((field) =>
    x.map((step) => runsAt(runs, step)[field]),
  );
  assert.equal(
    [x, mean, count, interpolated],
    [
      [0, 1, 2, 3, 4],
      [0, 2, 4, 3, 4],
      [1, 2, 2, 1, 1],
      [0, 1, 0, 1, 0],
    ],
  );
  assertClose(std, [NaN, Math.SQRT2, Math.sqrt(8), NaN, NaN]);
  assert.is(runsAt([{ x: [0], y: [NaN] }], 0).count, 0);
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

test('a value has digits enough to show its spread, and what rounding left of 0 is 0', () => {
  assert.equal(
    [1000.2034, 1000.05].map((value) => formatWithin(value, 0.05)),
    ['1,000.203', '1,000.05'],
  );
  assert.equal(
    [formatWithin(1e12 + 0.5, 1), formatWithin(1.000002e-9, 1e-15), formatWithin(0.123456, 1)],
    ['1,000,000,000,000.5', '1.000002e-9', '0.1235'],
  );
  assert.is(formatEdge(Float64Array.of(-0.1, 1.11e-16, 0.1), 1), '0');
  assert.is(formatEdge(Float64Array.of(0, 1e-16, 1), 1), '1e-16');
  assert.equal([0, 1e-6, 0.25, 0.99999, 1].map(formatShare), ['0 %', '< 0.1 %', '25 %', '> 99.9 %', '100 %']);
});

test('a filter needs every word of one of its choices', () => {
  const names = ['conv1/Kernel', 'conv1/bias', 'conv2/bias', 'dense/kernel'];
  assert.equal(names.filter(nameFilter('CONV1 kernel, dense,')), ['conv1/Kernel', 'dense/kernel']);
  assert.equal(names.filter(nameFilter(' ')), names);
});

test('the steps of an epoch are spread over it, and those of the last never reach the next', () => {
  const knots = { x: [0, 10, 20], y: [0, 1, 2] };
  assert.equal(
    [0, 15, 20, 25].map((step) => readClock(knots, 'epoch', step, 25)),
    [0, 1.5, 2, 2.5],
  );
  assert.is(readClock(knots, 'epoch', 39, 39), 2.95);
  assert.is(readClock(knots, 'time', 25, 25), 2);
  assert.equal(
    [stepsAround(knots, [1.2, 1.4]), stepsAround(knots, [0, 2.5])],
    [
      [10, 20],
      [-Infinity, Infinity],
    ],
  );
});

test('the axis of a single point at 0 has plain labels', () => {
  assert.equal(labels(linearAxis([0, 0], { whole: true })), ['-1', '0', '1']);
});

test('a filter takes a number after = whole, and any other word as a part', () => {
  const runs = ['a seed=1 lr=0.1', 'b seed=10 lr=0.15', 'c seed=1.5 lr=1e-7', 'd seed=1.csv net=resnet'];
  const chosen = (filter: string) => runs.filter(nameFilter(filter)).map(([name]) => name);
  assert.equal(['seed=1', 'lr=0.1', 'lr=1', 'lr=', 'NET=res, seed=10'].map(chosen), [
    ['a', 'd'],
    ['a'],
    [],
    ['a', 'b', 'c'],
    ['b', 'd'],
  ]);
});

test('a number after = matches by value, however either side writes it', () => {
  const runs = ['a lr=0.00001', 'b lr=1.0e-05 wd=0', 'c lr=1e-7', 'd lr=0.0001 wd=', 'e lr=-0.5'];
  const chosen = (filter: string) =>
    runs
      .filter(nameFilter(filter))
      .map(([name]) => name)
      .join('');
  assert.equal(['lr=1e-5', 'LR=1.0E-05', 'lr=0.0000001', 'lr=.0001', 'wd=0.0', 'lr=-5e-1'].map(chosen), [
    'ab',
    'ab',
    'c',
    'd',
    'b',
    'e',
  ]);
});

test.run();
