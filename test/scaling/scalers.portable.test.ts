import fc from 'fast-check';
import { minMaxScaler, moments, momentsFrom, standardScaler } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';
import { check, dtypes, featureOfEach, flat, layOut, layouts, randomFrom, sizeOf } from '../support/tensors.js';

const stats = moments([
  [1, 10],
  [5, 30],
]);
const transform = (options, input: any = [[7, 10]], by: any = stats) =>
  plain(standardScaler(by, options).transform(input));

test('any dtype, layout, axes, clip and mask follow the formula, to 2 ulp in float32 and exactly in float64', () => {
  const scenario = fc.record({
    seed: fc.nat(),
    form: fc.constantFrom<[number[], number[]]>(
      [[3, 3], [1]],
      [[70, 13], [-1]],
      [[2, 3, 21, 23], [1]],
      [[2, 21, 23, 3], [-1]],
      [
        [9, 5, 7],
        [2, 0],
      ],
      [[900], []],
    ),
    dtype: fc.constantFrom(...Object.keys(dtypes)),
    layout: fc.constantFrom(...layouts),
    offset: fc.constantFrom(0, 100, 1e6),
    clip: fc.constantFrom(undefined, 1.25),
    masked: fc.boolean(),
  });
  return check(scenario, 200, ({ seed, form: [shape, featureAxis], dtype, layout, offset, clip, masked }) => {
    const random = randomFrom(seed);
    const values = dtypes[dtype].from({ length: sizeOf(shape) }, () => offset + 100 * random());
    const mask = Uint8Array.from(values, () => Number(!masked || random() < 0.7));
    const input = layOut(values, shape, layout, dtypes[dtype]);
    const fitted = moments(input, { featureAxis });
    const output: any = standardScaler(fitted, { clip }).transform(input, {
      mask: masked ? { data: mask, shape } : undefined,
    });

    const isNarrow = dtype === 'Float32Array' || values.BYTES_PER_ELEMENT <= 2;
    assert.instance(output.data, isNarrow ? Float32Array : Float64Array);
    const [mean, std] = [flat(fitted.mean), flat(fitted.std)];
    const limit = clip ?? Infinity;
    const expected = featureOfEach(shape, featureAxis).map((feature, index) => {
      const scaled = (values[index] - mean[feature]) / (std[feature] || 1);
      return mask[index] && Math.max(-limit, Math.min(limit, scaled));
    });
    assertClose(output.data, expected, isNarrow ? 2 ** -22 : 0);
  });
});

test('a few wide rows, which have a kernel of their own, are scaled as masked ones are', () => {
  const random = randomFrom(7);
  const draw = () => (random() < 0.02 ? [NaN, Infinity, -Infinity, -0][Math.floor(4 * random())] : 200 * random());
  const shapes = [
    [1, 128],
    [1, 131],
    [8, 376],
    [5, 33],
    [200, 1],
  ];
  for (const shape of shapes) {
    const features = Array.from({ length: shape[1] }, (_, feature) => feature);
    const by = momentsFrom({ mean: features, std: features.map(() => 0.1 + 50 * random()) });
    const mask = new Uint8Array(shape[0]).fill(1);
    for (const Kind of [Float32Array, Float64Array, Uint8Array, Int32Array]) {
      const data = Kind.from({ length: sizeOf(shape) + 3 }, draw);
      const input = { data, shape, stride: [shape[1], 1], offset: 2 };
      for (const options of [{}, { clip: 2, inputScale: -0.3 }, { dtype: 'float32' }, { dtype: 'float64' }] as const) {
        const scaler = standardScaler(by, options);
        const [found, wanted] = [scaler.transform(input), scaler.transform(input, { mask })].map(flat);
        assert.ok(
          found.every((value, index) => Object.is(value, wanted[index])),
          `${Kind.name} of ${shape}`,
        );
      }
    }
  }
});

test('revert undoes transform, whatever the options', () => {
  const input = [
    [7, 10],
    [-3, 1e3],
  ];
  const scalers = [
    standardScaler(stats, { inputScale: 1 / 255, epsilon: 0.5 }),
    standardScaler(stats, { center: false, minStd: 3 }),
    minMaxScaler(stats, { range: [-1, 3], inputScale: 2 }),
  ];
  for (const scaler of scalers) assertClose(plain(scaler.revert(scaler.transform(input))), input, 1e-12);
});

test('center, clip, inputScale, minStd and epsilon each do what they say', () => {
  assert.equal(transform({}), [[2, -1]]);
  assert.equal(transform({ center: false }), [[3.5, 1]]);
  assert.equal(transform({ clip: 1.5 }, [[7, -90]]), [[1.5, -1.5]]);
  assert.equal(transform({ inputScale: 0.5 }, [[14, 20]]), [[2, -1]]);
  assert.equal(transform({ minStd: 8 }), [[0.5, -1]]);
  assert.equal(transform({ epsilon: 21 }), [[4 / 5, -10 / 11]]);
});

test('clipping hides no NaN, and a mask zeroes even that', () => {
  assertClose(transform({ clip: 3 }, [[NaN, Infinity]]), [[NaN, 3]]);
  assert.equal(
    plain(
      minMaxScaler(stats, { range: [1, 2] }).transform(
        [
          [NaN, 1],
          [5, 10],
        ],
        { mask: [0, 1] },
      ),
    ),
    [
      [0, 0],
      [2, 1],
    ],
  );
  assert.equal(
    plain(
      standardScaler(stats).revert(
        [
          [1, 1],
          [1, 1],
        ],
        { mask: [0, 1] },
      ),
    ),
    [
      [0, 0],
      [5, 30],
    ],
  );
});

test('a feature that varies only by rounding is constant, but a small real spread is not', () => {
  const rounded = moments([[0.3], [0.1 + 0.2]]);
  assertClose(transform({}, [[1.3]], rounded), [[1]]);
  assertClose(transform({}, [[3e-20]], moments([[1e-20], [3e-20]])), [[1]]);
  assertClose(transform({ minStd: 1e-5 }, [[1.3]], rounded), [[1e5]]);
});

test('a feature with no samples is left as it is', () => {
  const partial = moments(
    [
      [1, NaN],
      [5, NaN],
    ],
    { nonFinite: 'skip' },
  );
  assert.equal(transform({ epsilon: 5 }, [[9, 42]], partial), [[2, 42]]);
  assert.equal(plain(minMaxScaler(partial, { range: [-1, 1] }).transform([[5, 42]])), [[1, 42]]);
});

test('min-max takes the extremes exactly to the ends of the range', () => {
  const data = [[0.1], [0.8]];
  assert.equal(plain(minMaxScaler(moments(data), { range: [-1, 1] }).transform(data)), [[-1], [1]]);
});

test('featureAxis applies channels-last statistics to channels-first data', () => {
  assert.equal(
    transform({ featureAxis: 1 }, [
      [
        [3, 5],
        [20, 40],
      ],
    ]),
    [
      [
        [0, 1],
        [0, 2],
      ],
    ],
  );
  assertThrows(() => transform({ featureAxis: [0, 1] }), 'ShapeError', 'featureAxis', '[2]');
});

test('numbers give numbers, and statistics of numbers scale every element', () => {
  const pooled = momentsFrom({ mean: 10, std: 2 });
  assert.equal([transform({}, 14, pooled), transform({}, [[8], [12]], pooled)], [2, [[-1], [1]]]);
});

test('a record has its fields with statistics scaled, and the rest passed through', () => {
  const batch = { xs: [[7, 10]], ys: [14], ids: ['a'] };
  const both = { xs: stats, ys: momentsFrom({ mean: 10, std: 2 }) };
  const { xs, ys, ids } = standardScaler(both).transform(batch);
  assert.equal([plain(xs), plain(ys)], [[[2, -1]], [2]]);
  assert.is(ids, batch.ids);
  assert.is(standardScaler(both, { keys: ['xs'] }).transform(batch).ys, batch.ys);
  assert.equal(plain(standardScaler(stats, { keys: ['xs'] }).transform(batch).xs), [[2, -1]]);
  assert.equal(batch.xs, [[7, 10]]);
});

test('out may be the input, a strided view, or overlap the input', () => {
  const scaler = standardScaler(stats);
  const inPlace = { data: Float32Array.of(7, 10, 3, 40), shape: [2, 2] };
  assert.is((scaler.transform(inPlace, { out: inPlace }) as any).data, inPlace.data);
  assert.equal([...inPlace.data], [2, -1, 0, 2]);

  const rows = 5000;
  const data = Float64Array.from({ length: 2 * rows }, (_, index) => (index % 2 ? 10 : 7));
  scaler.transform(
    { data, shape: [rows, 2] },
    { out: { data, shape: [rows, 2], stride: [1, rows], offset: 0 } as any },
  );
  assert.equal([new Set(data.subarray(0, rows)), new Set(data.subarray(rows))], [new Set([2]), new Set([-1])]);
});

test('a record that is refused has none of its fields overwritten', () => {
  const batch = { xs: Float64Array.of(7, 10), ys: Float64Array.of(1, 2, 3) };
  assertThrows(() => standardScaler({ xs: stats, ys: stats }).transform(batch, { out: batch }), 'ShapeError', '"ys"');
  assert.equal([...batch.xs], [7, 10]);
});

test('a scaler keeps its own copy of the statistics, and takes a structured clone', () => {
  const own = structuredClone(stats);
  const scaler = standardScaler(own);
  own.mean.data.fill(0);
  assert.equal(plain(scaler.transform([[7, 10]])), [[2, -1]]);
});

test('what cannot be scaled is refused, with the cause', () => {
  const scaler: any = standardScaler(stats);
  assertThrows(() => scaler.transform([[1, 2, 3]]), 'ShapeError', 'standardScaler.transform:', '[*, 2]', '[1, 3]');
  assertThrows(() => scaler.revert(1), 'ShapeError', 'standardScaler.revert:', 'a number');
  assertThrows(() => scaler.transform({ xs: [1, 2] }), 'TypeError', 'keys');
  assertThrows(() => scaler.transform([[1, 2]], { mask: [1, 1] }), 'ShapeError', 'mask');
  assertThrows(() => scaler.transform([[1, 2]], { out: new Float32Array(3) }), 'ShapeError', 'out', '[1, 2]');
  for (const out of [[[0, 0]], new Uint8Array(2)])
    assertThrows(() => scaler.transform([[1, 2]], { out }), 'TypeError', 'out');
  const byKey: any = standardScaler({ xs: stats });
  assertThrows(() => byKey.transform({ x: [1, 2] }), 'TypeError', '"xs"', '{x}');
  assertThrows(() => byKey.transform([1, 2]), 'TypeError', 'a record', 'xs');
});

test('bad statistics and options are refused at once', () => {
  assertThrows(() => standardScaler(moments([[1]], { mask: 0 })), 'RangeError', 'standardScaler:', 'count 0');
  assertThrows(() => standardScaler({ mean: [1], std: [1] } as any), 'TypeError', 'momentsFrom');
  assertThrows(() => standardScaler({ xs: stats }, { keys: ['ys'] }), 'RangeError', '"ys"');
  assertThrows(() => standardScaler(stats, { minStd: 1, epsilon: 1 }), 'TypeError', 'minStd or epsilon');
  assertThrows(() => standardScaler(stats, { clip: -1 }), 'RangeError', 'clip');
  assertThrows(() => minMaxScaler(stats, { range: [1, 1] }), 'RangeError', 'range');
  assertThrows(() => minMaxScaler(momentsFrom({ mean: 0, std: 1 })), 'RangeError', 'min and a max');
});

test('a mask or an out under a misspelt key is refused, not ignored', () => {
  const scaler = standardScaler({ xs: stats });
  assertThrows(() => scaler.transform({ xs: [[1, 2]] }, { mask: { x: [0] } }), 'TypeError', 'mask', '{x}');
  assertThrows(
    () => scaler.transform({ xs: [[1, 2]] }, { out: { x: new Float64Array(2) } }),
    'TypeError',
    'out',
    '{x}',
  );
});

test('fitted data reaches both ends of a range whose width rounds, and stays inside it', () => {
  for (const length of [2, 1000]) {
    const values = Array.from({ length }, (_, index) => 2 + (3 * index) / (length - 1));
    for (const range of [
      [-1, 0.1],
      [0.1, 0.7],
      [-0.3, 1e-20],
    ] as const) {
      const { data } = minMaxScaler(moments(values, { featureAxis: null }), { range }).transform(values);
      assert.equal([data[0], data[length - 1], Math.min(...data), Math.max(...data)], [...range, ...range]);
    }
  }
});

test.run();
