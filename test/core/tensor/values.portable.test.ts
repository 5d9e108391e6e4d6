import stdlibNdarray from '@stdlib/ndarray-base-ctor';
import { Tensor as OnnxTensor } from 'onnxruntime-common';
import { of } from 'rxjs';
import { moments, scanMoments, standardScaler, toNdarray, windowedMean } from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect, plain } from '../../support/assertions.js';
import { dtypes, layOut, layouts } from '../../support/tensors.js';

const matrix = [
  [1, 2, 3],
  [5, 8, 13],
];
const elements = matrix.flat();
const onnx = new OnnxTensor('float32', Float32Array.from(elements), [2, 3]);

const kinds: Record<string, unknown> = {
  'nested arrays': matrix,
  'rows of typed arrays': matrix.map((row) => Float32Array.from(row)),
  '{data, shape} on a plain array': { data: elements, shape: [2, 3] },
  '{data, shape} on a Buffer': { data: Buffer.from(elements), shape: [2, 3] },
  '{data, shape} of 64-bit integers': { data: BigUint64Array.from(elements, BigInt), shape: [2, 3] },
  'a store with get': {
    data: { length: 6, get: (index) => elements[5 - index] },
    shape: [2, 3],
    stride: [-3, -1],
    offset: 5,
  },
  'a stdlib ndarray, column-major and reversed': stdlibNdarray(
    'float32',
    Float32Array.of(0, 3, 13, 2, 8, 1, 5),
    [2, 3],
    [1, -2],
    5,
    'column-major',
  ),
  'a generic stdlib ndarray': stdlibNdarray('generic', elements, [2, 3], [3, 1], 0, 'row-major'),
  'an ONNX tensor': onnx,
  'an ONNX tensor of int64': new OnnxTensor('int64', BigInt64Array.from(elements, BigInt), [2, 3]),
  'an ONNX tensor of float16': new OnnxTensor(
    'float16',
    Uint16Array.of(0x3c00, 0x4000, 0x4200, 0x4500, 0x4800, 0x4a80),
    [2, 3],
  ),
  'a tensor that wraps one, as those of Transformers.js do': { ort_tensor: onnx },
};
for (const [dtype, Kind] of Object.entries(dtypes)) {
  for (const layout of layouts) kinds[`a ${layout} ${dtype}`] = layOut(elements, [2, 3], layout, Kind);
}

for (const [kind, tensor] of Object.entries<any>(kinds)) {
  test(`${kind} is read as the matrix that it holds`, () => {
    assert.equal(plain(toNdarray(tensor)), matrix);
    const stats = moments(tensor);
    assert.equal(
      [plain(stats.mean), plain(stats.variance)],
      [
        [3, 5, 8],
        [4, 9, 25],
      ],
    );
    assert.equal(plain(standardScaler(stats).transform(tensor)), [
      [-1, -1, -1],
      [1, 1, 1],
    ]);
  });
}

test('a stride of 0 repeats a row', () => {
  const { count, mean } = moments({ data: Float32Array.of(2, 7), shape: [500, 2], stride: [0, 1], offset: 0 } as any);
  assert.equal([count, plain(mean)], [500, [2, 7]]);
});

test('toNdarray shares memory, and reads and writes through the strides', () => {
  const source = layOut(elements, [2, 3], 'column-major', Int16Array);
  const view = toNdarray(source);
  view.set(1, 2, 21);
  assert.is(view.data, source.data);
  assert.equal([view.get(1, 2), view.get(0, 1), view.size, view.dimension, view.dtype], [21, 2, 6, 2, 'int16']);
});

test('a boolean is 0 or 1, and a tensor of rank 0 is a number', async () => {
  const scalar = stdlibNdarray('float64', Float64Array.of(9, 5), [], [0], 1, 'row-major');
  assert.equal(
    await collect(of<any[]>(true, false, scalar, { data: [7], shape: [] }).pipe(windowedMean(2))),
    [1, 0.5, 2.5, 6],
  );
});

test('a null or a hole in a nested array is NaN, never 0', () => {
  const withHole = [4];
  withHole.length = 2;
  assertClose(plain(moments([[2, null], withHole]).mean), [3, NaN]);
  assert.equal(
    plain(
      moments(
        [
          [1, null],
          [3, 6],
        ],
        { nonFinite: 'skip' },
      ).mean,
    ),
    [2, 6],
  );
});

test('every output is row-major from offset 0, with data of exactly its size', async () => {
  const input = layOut([...elements, ...elements], [2, 2, 3], 'reversed');
  const stats: any = moments(input, { featureAxis: [1, 2] });
  const [mean]: any[] = await collect(of(layOut(elements, [2, 3], 'gapped')).pipe(windowedMean(2)));
  const scaled = standardScaler(moments(matrix)).transform(layOut(elements, [2, 3], 'cropped'));
  for (const output of [stats.counts, stats.mean, stats.variance, stats.std, stats.min, stats.max, mean, scaled]) {
    assert.equal([[...output.shape], [...output.stride], output.offset, output.data.length], [[2, 3], [3, 1], 0, 6]);
  }
});

test('a ragged array is refused, with the place', () => {
  assertThrows(() => moments([[1, 2], [3]]), 'ShapeError', 'moments:', 'length 2 at [1]', 'length 1');
  assertThrows(
    () =>
      moments([
        [1, [2]],
        [3, 4],
      ]),
    'ShapeError',
    'a number at [0, 1]',
  );
  assertThrows(() => moments([[1, 2], 3]), 'ShapeError', 'at [1]', 'got 3');
  const endless: any[] = [];
  endless.push(endless);
  assertThrows(() => moments(endless), 'ShapeError', 'at most 32 axes');
});

test('data that does not fit its shape is refused', () => {
  assertThrows(() => toNdarray({ data: [1, 2, 3], shape: [2, 2] }), 'ShapeError', '4 values', '[2, 2]', 'got 3');
  assertThrows(() => toNdarray({ data: [1, 2], shape: [-1] }), 'ShapeError', '[-1]');
  assertThrows(
    () => toNdarray({ data: [1, 2], shape: [2], stride: [2], offset: 0 } as any),
    'ShapeError',
    'indexes 0 to 2',
  );
});

test('text and other things that hold no numbers are refused', async () => {
  for (const input of [
    '0.5',
    [['1']],
    new Date(0),
    new Map(),
    Promise.resolve(1),
    () => 1,
    new OnnxTensor('string', ['a'], [1]),
  ]) {
    await assertFails(
      of<any[]>(1, input).pipe(scanMoments({ featureAxis: null })),
      'TypeError',
      'scanMoments: input 1: expected',
    );
  }
});

test('an integer that float64 would round is refused', () => {
  assertThrows(() => toNdarray(BigInt64Array.of(2n ** 53n + 1n)), 'RangeError', '9007199254740993');
  assert.equal(plain(toNdarray(BigInt64Array.of(2n ** 60n))), [2 ** 60]);
});

test('an ONNX tensor that is on the GPU or disposed is refused', () => {
  const onGpu = OnnxTensor.fromGpuBuffer({} as any, { dataType: 'float32', dims: [2] });
  assertThrows(() => toNdarray(onGpu), 'TypeError', 'gpu-buffer', 'readTensors');
  const disposed = new OnnxTensor('float32', [1], [1]);
  disposed.dispose();
  assertThrows(() => toNdarray(disposed), 'TypeError', 'disposed');
});

test.run();
