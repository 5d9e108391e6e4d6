// An oracle in exact integer arithmetic: every float64 is an integer times a power of two.
import * as assert from 'uvu/assert';

const bits = new DataView(new ArrayBuffer(8));

/** The power of two that the last bit of a finite value stands for. Any will do for 0. */
function exponentOf(value: number): number {
  bits.setFloat64(0, value);
  return value === 0 ? 0 : Math.max((bits.getUint16(0) >> 4) & 0x7ff, 1) - 1075;
}

/** The values as integers over one power of two. */
function toIntegers(values: ArrayLike<number>): { integers: bigint[]; exponent: number } {
  let exponent = 0;
  for (let index = 0; index < values.length; index++) {
    if (!Number.isInteger(values[index])) exponent = Math.min(exponent, exponentOf(values[index]));
  }
  const scale = 2 ** -exponent;
  const integers: bigint[] = [];
  for (let index = 0; index < values.length; index++) {
    // A product with a power of two is exact unless it overflows.
    const scaled = values[index] * scale;
    integers.push(Number.isFinite(scaled) ? BigInt(scaled) : fromBits(values[index], exponent));
  }
  return { integers, exponent };
}

/** `value / 2^exponent`, which must be an integer. */
function fromBits(value: number, exponent: number): bigint {
  const own = exponentOf(value);
  const raw = bits.getBigUint64(0);
  const isSubnormal = ((raw >> 52n) & 0x7ffn) === 0n;
  const magnitude = (raw & (2n ** 52n - 1n)) | (isSubnormal ? 0n : 2n ** 52n);
  return (value < 0 ? -magnitude : magnitude) << BigInt(own - exponent);
}

/** `numerator / denominator · 2^exponent`, rounded once. */
function toFloat(numerator: bigint, denominator: bigint, exponent: number): number {
  if (numerator === 0n) return 0;
  const shift = 128 + 4 * (denominator.toString(16).length - numerator.toString(16).length);
  const quotient =
    shift >= 0 ? (numerator << BigInt(shift)) / denominator : numerator / (denominator << BigInt(-shift));
  const power = exponent - shift;
  return Number(quotient) * 2 ** Math.floor(power / 2) * 2 ** Math.ceil(power / 2);
}

/** The population moments of finite values. */
export function exactMoments(values: ArrayLike<number>, weights: ArrayLike<number> = Array.from(values, () => 1)) {
  const x = toIntegers(values);
  const w = toIntegers(weights);
  let [weight, sum, squares] = [0n, 0n, 0n];
  x.integers.forEach((value, index) => {
    weight += w.integers[index];
    sum += w.integers[index] * value;
    squares += w.integers[index] * value * value;
  });
  if (weight === 0n) return { count: 0, mean: NaN, variance: NaN };
  return {
    count: toFloat(weight, 1n, w.exponent),
    mean: toFloat(sum, weight, x.exponent),
    variance: toFloat(squares * weight - sum * sum, weight * weight, 2 * x.exponent),
  };
}

type Values = { mean: number; variance: number };

/** The promised accuracy of a mean: 1e-14 of |mean| + std, and exact for constant data. */
export function assertAccurateMean(mean: number, exact: Values, place = '') {
  const tolerance = exact.variance === 0 ? 0 : 1e-14 * (Math.abs(exact.mean) + Math.sqrt(exact.variance));
  const holds = Number.isFinite(exact.mean) ? Math.abs(mean - exact.mean) <= tolerance : Object.is(mean, exact.mean);
  if (!holds) assert.unreachable(`${place}: expected the mean ${exact.mean}, got ${mean}`);
}

/** The promised accuracy of moments: also the variance within 1e-12 relative, and so exactly 0 for constant data. */
export function assertAccurate({ mean, variance }: Values, exact: Values, place = '') {
  assertAccurateMean(mean, exact, place);
  const holds = Number.isNaN(exact.variance)
    ? Number.isNaN(variance)
    : Math.abs(variance - exact.variance) <= 1e-12 * exact.variance;
  if (!holds) assert.unreachable(`${place}: expected the variance ${exact.variance}, got ${variance}`);
}

/** For each value, `total weight · (value − mean)` as an integer over `2^exponent`. */
function scaledDeviations(values: ArrayLike<number>, weights: bigint[], weight: bigint) {
  const { integers, exponent } = toIntegers(values);
  const sum = integers.reduce((total, value, index) => total + weights[index] * value, 0n);
  return { deviations: integers.map((value) => value * weight - sum), exponent };
}

/** The weighted mean of the product of these columns' deviations: the covariance of two, a central moment of copies. */
export function exactCentralMoment(columns: ArrayLike<number>[], weights = Array.from(columns[0], () => 1)) {
  const w = toIntegers(weights).integers;
  const weight = w.reduce((total, own) => total + own, 0n);
  const parts = columns.map((column) => scaledDeviations(column, w, weight));
  const termAt = (index: number) => parts.reduce((product, { deviations }) => product * deviations[index], w[index]);
  const sum = w.reduce((total, _, index) => total + termAt(index), 0n);
  const exponent = parts.reduce((total, part) => total + part.exponent, 0);
  return toFloat(sum, weight ** BigInt(columns.length + 1), exponent);
}
