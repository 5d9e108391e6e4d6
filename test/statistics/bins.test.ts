import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import {
  BinCounter,
  farEndOf,
  keyOf,
  packBins,
  settleBins,
  unpackBins,
  withNoTail,
} from '../../src/statistics/bins/index.js';
import { assertThrows } from '../support/assertions.js';
import { check, randomFrom } from '../support/tensors.js';

type Sample = [value: number, weight: number, column: number];

function dropBits(value: number, bits: number) {
  if (!Number.isFinite(value)) return value;
  const [pattern] = new BigUint64Array(Float64Array.of(value).buffer);
  return new Float64Array(BigUint64Array.of((pattern >> BigInt(bits)) << BigInt(bits)).buffer)[0] + 0;
}

/** The definition, tried bit by bit. */
function expectedBins(samples: Sample[], maxBins: number) {
  for (let droppedBits = 0; ; droppedBits++) {
    const keyOfEach = samples.map(([value]) => dropBits(value, droppedBits));
    const keys = [...new Set(keyOfEach)].sort((a, b) => a - b);
    if (keys.length > maxBins) continue;
    const weights = new Array(2 * keys.length).fill(0);
    samples.forEach(([, weight, column], index) => (weights[2 * keys.indexOf(keyOfEach[index]) + column] += weight));
    return { droppedBits, keys: Float64Array.from(keys), weights: Float64Array.from(weights) };
  }
}

function addInput(counter: BinCounter, samples: Sample[]) {
  counter.expect(samples.length);
  for (const sample of samples) counter.add(...sample);
  counter.keepToLimit();
  return counter;
}

const count = (samples: Sample[], maxBins: number) => addInput(new BinCounter(maxBins, 2), samples);

const anyValue = fc.oneof(
  fc.double({ noNaN: true }),
  fc.constantFrom(0, -0, 5e-324, -5e-324, Infinity, -Infinity, Number.MAX_VALUE),
);
const nearValue = fc.integer({ min: -300, max: 300 }).map((step) => 1e9 + step / 7);
const samplesOf = (value: fc.Arbitrary<number>) =>
  fc.array(fc.tuple(value, fc.integer({ min: 1, max: 3 }), fc.nat(1)), { maxLength: 150, size: 'max' });
const anySamples = fc.oneof(samplesOf(anyValue), samplesOf(nearValue));

test('the bins have the fewest bits dropped that keep to the limit, however the values are split', () =>
  check(fc.tuple(anySamples, fc.nat(150), fc.integer({ min: 16, max: 100 })), 150, ([samples, cut, maxBins]) => {
    const expected = expectedBins(samples, maxBins);
    assert.equal(count(samples, maxBins).toSorted(), expected);

    const merged = count(samples.slice(cut), maxBins);
    merged.merge(count(samples.slice(0, cut), maxBins));
    assert.equal(merged.toSorted(), expected);

    const oneByOne = new BinCounter(maxBins, 2);
    for (const sample of samples) oneByOne.merge(count([sample], maxBins));
    assert.equal(oneByOne.toSorted(), expected);
  }));

test('a snapshot holds the bins of the values so far, whatever comes later', () => {
  const random = randomFrom(1);
  const samples = Array.from({ length: 3000 }, (): Sample => [Math.tan(random() * Math.PI), 1, Math.round(random())]);
  const counter = new BinCounter(512, 2);
  const snapshots = samples.map((sample) => addInput(counter, [sample]).share());
  for (const last of [0, 47, 370, 511, 512, 700, 2999]) {
    const expected = expectedBins(samples.slice(0, last + 1), 512);
    assert.is(snapshots[last].base.droppedBits, expected.droppedBits);
    assert.equal(settleBins(structuredClone(snapshots[last]), 2), expected);
  }
  assert.ok(new Set(snapshots.map(({ base }) => base)).size < snapshots.length / 10);
});

test('bins that stay full are still shared', () => {
  const counter = count(
    Array.from({ length: 64 }, (_, value): Sample => [value, 1, 0]),
    64,
  );
  const { length } = counter.toSorted().keys;
  const bases = Array.from({ length: 200 }, (_, at) => addInput(counter, [[at % length, 1, 0]]).share().base);
  assert.is(new Set(bases).size, 1);
});

test('fractional weights round alike, whenever snapshots, copies or checkpoints are made', () => {
  const steps = fc.array(
    fc.tuple(
      fc.oneof(
        anySamples,
        anySamples.map((all) => all.slice(0, 2)),
      ),
      fc.nat(4),
    ),
    { maxLength: 12, size: 'max' },
  );
  return check(fc.tuple(steps, fc.integer({ min: 16, max: 400 })), 60, ([inputs, maxBins]) => {
    let [plain, disturbed] = [0, 1].map(() => new BinCounter(maxBins, 2));
    for (const [whole, disturbance] of inputs) {
      const samples = whole.map(([value, weight, column]): Sample => [value, weight / 7, column]);
      // Never straight to their bins, and with no tail left over.
      for (const sample of samples) plain.add(...sample);
      plain.keepToLimit();
      plain = new BinCounter(maxBins, 2).restore(withNoTail(plain.toSorted()));
      addInput(disturbed, samples);
      if (disturbance === 1) disturbed.share();
      if (disturbance === 2) disturbed = disturbed.copy();
      if (disturbance === 3) disturbed = new BinCounter(maxBins, 2).restore(disturbed.share());
    }
    assert.equal(disturbed.toSorted(), plain.toSorted());
  });
});

test('a merge leaves its parts as they were, whatever is added to it or to them afterwards', () =>
  check(fc.tuple(anySamples, anySamples, fc.integer({ min: 16, max: 400 })), 15, ([first, second, maxBins]) => {
    const part = addInput(count(first, maxBins), first);
    part.toSorted();
    addInput(part, first);
    const total = part.copy();
    addInput(total, second);
    total.merge(part);
    addInput(part, first);
    assert.equal(part.toSorted(), expectedBins([first, first, first, first].flat(), maxBins));
    assert.equal(total.toSorted(), expectedBins([first, first, first, first, first, first, second].flat(), maxBins));
  }));

test('a decay rounds as plain arithmetic on each value does, and leaves earlier snapshots and copies as they were', () => {
  const step = fc.record({ value: fc.nat(20), column: fc.nat(1), isMerged: fc.boolean(), keeps: fc.nat(5) });
  return check(fc.array(step, { maxLength: 150, size: 'max' }), 30, (steps) => {
    const counter = new BinCounter(64, 2);
    const byValue = new Map<number, number[]>();
    const kept: [() => unknown, unknown][] = [];
    for (const { value, column, isMerged, keeps } of steps) {
      counter.scale(0.9);
      if (isMerged) counter.merge(count([[value, 0.3, column]], 64));
      else addInput(counter, [[value, 0.3, column]]);

      for (const [key, weights] of byValue) byValue.set(key, [0.9 * weights[0], 0.9 * weights[1]]);
      if (!byValue.has(value)) byValue.set(value, [0, 0]);
      byValue.get(value)![column] += 0.3;
      const keys = Float64Array.from(byValue.keys()).sort();
      const weights = Float64Array.from([...keys].flatMap((key) => byValue.get(key)!));
      const expected = { droppedBits: 0, keys, weights };

      if (keeps === 0) kept.push([settleBins.bind(undefined, counter.share(), 2), expected]);
      if (keeps === 1) kept.push([BinCounter.prototype.toSorted.bind(counter.copy()), expected]);
    }
    for (const [read, expected] of kept) assert.equal(read(), expected);
  });
});

test('a value lies between its key and the far end of its bin', () =>
  check(fc.tuple(anyValue, fc.nat(61)), 500, ([value, bits]) => {
    const key = keyOf(value, bits);
    assert.ok(Math.abs(key) <= Math.abs(value) && Math.abs(value) <= Math.abs(farEndOf(key, bits)));
    assert.is(keyOf(farEndOf(key, bits), bits), key);
  }));

test('scaling drops the bins whose weight has vanished, and leaves the rest as wide', () => {
  const counter = new BinCounter(16);
  for (let value = 32; value < 64; value++) counter.add(value, value === 41 ? 2 ** 100 : 1);
  counter.keepToLimit();
  counter.scale(2 ** -1030);
  assert.equal(counter.toSorted(), { droppedBits: 48, keys: Float64Array.of(40), weights: Float64Array.of(2 ** -930) });
});

test('stored bins come back as they were, and keys that no counter gives are refused', () => {
  const samples = Array.from({ length: 40 }, (_, index): Sample => [index / 3, 1, index % 2]);
  const sets = [count(samples, 16).toSorted(), count([], 16).toSorted(), count([[-Infinity, 2, 1]], 16).toSorted()];
  const fields = packBins(sets);
  assert.equal(unpackBins(fields, 3, 16, 2), sets);
  for (const key of [NaN, 0.1, 1e9]) {
    const binKeys = fields.binKeys.map((old, bin) => (bin === 1 ? key : old));
    assertThrows(() => unpackBins({ ...fields, binKeys }, 3, 16, 2), 'FormatError', 'binKeys');
  }
});

test.run();
