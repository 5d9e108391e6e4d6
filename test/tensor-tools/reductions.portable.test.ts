import fc from 'fast-check';
import { mean, std, sum, variance, varianceGradient } from 'rxjs-metrics/tensor';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';

const X = [
  [1, 2, 3, 4],
  [5, 6, 7, 8],
  [9, 10, 11, 12],
];
const scaled = (rows: number[][], factor: number) => rows.map((row) => row.map((value) => value * factor));
const product = (lengths: number[]) => lengths.reduce((total, length) => total * length, 1);

test("the inputs of ND4J's own tests give the variances worked out for them", () => {
  const x = [0.9296161, 0.31637555, 0.1839188];
  assertClose([variance(x), std(x)], [0.1582788710020258, 0.3978427717101642]);
  assertClose(variance(x, { biasCorrected: false }), (0.1582788710020258 * 2) / 3);
  assertClose([variance(X), variance(X, { biasCorrected: false })], [13, 143 / 12]);
});

test("the inputs of ND4J's own tests give the gradients worked out for them", () => {
  const cases = [
    { axis: undefined, upstream: 0.5, n: 12, expected: X.map((row) => row.map((value) => (value - 6.5) / 11)) },
    {
      axis: 0,
      upstream: [1, 2, 3, 4],
      n: 3,
      expected: [
        [-4, -8, -12, -16],
        [0, 0, 0, 0],
        [4, 8, 12, 16],
      ],
    },
    { axis: 1, upstream: [1, 2, 3], n: 4, expected: [1, 2, 3].map((i) => [-i, -i / 3, i / 3, i]) },
  ];
  for (const { axis, upstream, n, expected } of cases) {
    assertClose(plain(varianceGradient(X, upstream, { axis })), expected);
    assertClose(plain(varianceGradient(X, upstream, { axis, biasCorrected: false })), scaled(expected, (n - 1) / n));
  }
});

test('any axes of any layout agree with exact integer arithmetic, far from zero too', () => {
  const anAxis = fc.record({
    length: fc.integer({ min: 1, max: 4 }),
    step: fc.integer({ min: -5, max: 5 }),
    reduced: fc.boolean(),
  });
  const values = fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 121, maxLength: 121 });
  const property = fc.property(
    fc.array(anAxis, { maxLength: 4 }),
    values,
    fc.constantFrom(0, 1e12),
    fc.boolean(),
    (axes, store, shift, keepDims) => {
      const shape = axes.map(({ length }) => length);
      const x = {
        data: Float64Array.from(store, (value) => value + shift),
        shape,
        stride: axes.map(({ step }) => step),
        offset: 60,
      };
      const axis = axes
        .flatMap(({ reduced }, place) => (reduced ? [place % 2 ? place - axes.length : place] : []))
        .reverse();

      const groups = new Map<string, number[]>();
      const elements: { value: number; group: number[] }[] = [];
      (function walk(depth: number, at: number, key: string) {
        if (depth < axes.length) {
          const { length, step, reduced } = axes[depth];
          for (let index = 0; index < length; index++) walk(depth + 1, at + index * step, reduced ? key : key + index);
          return;
        }
        groups
          .set(key, groups.get(key) ?? [])
          .get(key)!
          .push(store[at]);
        elements.push({ value: store[at], group: groups.get(key)! });
      })(0, 60, '');
      const total = (group: number[]) => group.reduce((a, b) => a + b, 0);
      const n = product(shape) / groups.size;
      const resultShape = axes.flatMap(({ length, reduced }) => (reduced ? (keepDims ? [1] : []) : [length]));
      function flat(result: any, expectedShape = resultShape) {
        assert.equal(typeof result === 'number' ? [] : result.shape, expectedShape);
        return typeof result === 'number' ? [result] : [...result.data];
      }

      const all = [...groups.values()];
      const options = { axis, keepDims };
      const variances = all.map(
        (group) => (n * total(group.map((value) => value ** 2)) - total(group) ** 2) / (n * (n - 1)),
      );
      assertClose(
        flat(sum(x, options)),
        all.map((group) => total(group) + n * shift),
        0,
      );
      flat(mean(x, options)).forEach((value, slot) =>
        assert.ok(Math.abs(value - (total(all[slot]) / n + shift)) <= 1e-14 * (shift + 99)),
      );
      assertClose(flat(variance(x, options)), variances, 1e-12);
      assertClose(flat(std(x, options)), variances.map(Math.sqrt), 1e-12);
      flat(varianceGradient(x, 1, { ...options, biasCorrected: false }), shape).forEach((value, index) => {
        const element = elements[index];
        assert.ok(Math.abs(value - (2 * (n * element.value - total(element.group))) / n ** 2) <= 1e-12);
      });
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('the gradient agrees with central differences, which are exact for a quadratic', () => {
  const shape = [2, 3, 2];
  const data = Float64Array.from({ length: 12 }, (_, index) => Math.sin(index * index));
  const upstream = [2, -1, 0.5];
  const options = { axis: [0, 2] };
  function objective(index: number, step: number) {
    const moved = data.map((value, at) => (at === index ? value + step : value));
    return plain(variance({ data: moved, shape }, options)).reduce(
      (total: number, value: number, at: number) => total + value * upstream[at],
      0,
    );
  }
  const differences = Array.from(data, (_, index) => objective(index, 0.5) - objective(index, -0.5));
  assertClose(varianceGradient({ data, shape }, upstream, options).data, differences, 1e-11);
  assertClose(
    varianceGradient({ data, shape }, { data: upstream, shape: [1, 3, 1] }, options).data,
    differences,
    1e-11,
  );
});

test('a tensor of many tiles loses no element at their seams', () => {
  const x = { data: Int32Array.from({ length: 3 * 5001 }, (_, index) => index), shape: [5001, 3] };
  assert.equal(
    plain(sum(x, { axis: 0 })),
    [0, 1, 2].map((column) => 5001 * (7500 + column)),
  );
  assertClose(
    varianceGradient(x, 2500, { axis: 0 }).data,
    Array.from(x.data, (index) => 3 * Math.floor(index / 3) - 7500),
    1e-12,
  );
});

test("the input's number type limits nothing, and constant data has exactly no variance", () => {
  const bytes = Uint8Array.of(250, 254, 200, 240);
  assertClose([sum(bytes), mean(bytes), variance(bytes, { biasCorrected: false })], [944, 236, 458]);
  assert.equal([sum(Float32Array.of(2 ** 24, 1, 1, 1, 1)), sum([1e18, 1, -1e18])], [2 ** 24 + 4, 1]);
  assertClose(mean(Float32Array.of(2 ** 24, 1, 1, 1, 1)), 3355444);
  assert.equal([mean([0.1, 0.1, 0.1]), variance([0.1, 0.1, 0.1])], [0.1, 0]);
  assert.equal(plain(varianceGradient([0.1, 0.1, 0.1], 1)), [0, 0, 0]);
});

test('non-finite values, gaps and too few samples give what NumPy gives', () => {
  for (const x of [
    [Infinity, 1, 2],
    [1, Infinity, 2],
    [1, 2, Infinity],
  ])
    assertClose([sum(x), mean(x), variance(x)], [Infinity, Infinity, NaN]);
  assertClose([sum([Infinity, -Infinity]), mean([Infinity, -Infinity]), sum([1, null])], [NaN, NaN, NaN]);
  assertClose(
    plain(
      mean(
        [
          [1, NaN],
          [3, 4],
        ],
        { axis: 0 },
      ),
    ),
    [2, NaN],
  );
  assertClose([sum([]), mean([]), variance([]), variance([], { biasCorrected: false })], [0, NaN, NaN, NaN]);
  assertClose([variance([5]), variance(5, { biasCorrected: false }), varianceGradient(5, 1)], [NaN, 0, NaN]);
  assert.equal(plain(mean({ data: [], shape: [0, 3] }, { axis: 1 })), []);
});

test('bad axes, options and upstream shapes are refused', () => {
  assertThrows(() => sum(X, { axis: 2 }), 'ShapeError', 'sum', 'axis 2', '[3, 4]');
  assertThrows(() => mean(X, { axis: [1, -1] }), 'ShapeError', 'each axis once');
  assertThrows(() => std(X, { axis: null as any }), 'TypeError', 'leave it out');
  assertThrows(() => variance(X, { ddof: 0 } as any), 'TypeError', '"ddof"', 'biasCorrected');
  assertThrows(() => varianceGradient(X, [1, 2, 3], { axis: 0 }), 'ShapeError', 'upstream', '[4] or [1, 4]', 'got [3]');
  assertThrows(
    () =>
      varianceGradient(
        [
          [1, 2],
          [3, 4],
        ],
        [[1, 2]],
        { axis: 1 },
      ),
    'ShapeError',
    '[2] or [2, 1]',
  );
});

test('a sum down the columns keeps what each addition rounds away', () => {
  const x = { data: Float64Array.of(1e18, 2, 1, 1e18, -1e18, -1e18), shape: [3, 2] };
  assert.equal(plain(sum(x, { axis: 0 })), [1, 2]);
});

test.run();
