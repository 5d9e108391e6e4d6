import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { BinCounter, farEndOf, keyOf, packBins, unpackBins } from '../../src/statistics/bins/index.js';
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
    return { droppedBits, keys, weights };
  }
}

function count(samples: Sample[], maxBins: number) {
  const counter = new BinCounter(maxBins, 2);
  for (const sample of samples) counter.add(...sample);
  return counter;
}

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
    for (const sample of samples) oneByOne.merge(count([sample], maxBins).toSorted());
    assert.equal(oneByOne.toSorted(), expected);
  }));

test('thousands of values give the same bins whether or not copies are taken on the way, and a copy never changes', () => {
  const random = randomFrom(1);
  const samples = Array.from({ length: 3000 }, (): Sample => [Math.tan(random() * Math.PI), 1, Math.round(random())]);
  const counter = new BinCounter(512, 2);
  const copies = samples.map((sample, index) => (counter.add(...sample), index % 37 === 0 && counter.toSorted()));
  assert.equal(counter.toSorted(), expectedBins(samples, 512));
  assert.equal(copies[370], expectedBins(samples.slice(0, 371), 512));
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
  counter.scale(2 ** -1030);
  assert.equal(counter.toSorted(), { droppedBits: 48, keys: [40], weights: [2 ** -930] });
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
