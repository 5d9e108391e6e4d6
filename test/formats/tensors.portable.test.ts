import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { decodeTensor, encodeTensor } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertThrows, plain } from '../support/assertions.js';
import {
  assertSurvivesDamage,
  javaDoubles,
  javaFloats,
  javaLongs,
  nd4jFile,
  nd4jRow,
  npyFile,
  npyWithHeader,
} from '../support/binary-files.js';

const fromNumpy = readFileSync('test/formats/fixtures/numpy-arrays.npz');
const numpyFiles = unzipSync(fromNumpy);
const numpyArray = (key: string) => decodeTensor(fromNumpy, { key });
const counting = Array.from({ length: 24 }, (_, index) => index);
const refuses = (bytes: Uint8Array, ...facts: (string | RegExp)[]) =>
  assertThrows(() => decodeTensor(bytes), 'FormatError', 'decodeTensor: ', ...facts);

const VALUES = { f: counting.map((n) => (n - 8) / 4), i: counting.map((n) => n - 8), u: counting.map((n) => n * 10) };
const SAME_TYPE = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
};
const valuesOf = (code: string) => VALUES[code[0] as keyof typeof VALUES];

test('decodeTensor reads every type that NumPy wrote, in either byte order and layout, as row-major', () => {
  for (const [code, Kind] of Object.entries({ ...SAME_TYPE, f2: Float32Array, i8: Float64Array, u8: Float64Array })) {
    for (const key of [`${code} little`, `${code} big fortran`]) {
      const { data, shape, stride, offset } = numpyArray(key);
      assert.equal([data, shape, stride, offset], [new Kind(valuesOf(code)), [2, 3, 4], [12, 4, 1], 0], key);
    }
  }
  assert.equal(
    numpyArray('bool').data,
    Uint8Array.from(counting, (n) => n % 2),
  );
});

test('decodeTensor reads scalars, empty arrays and non-finite values', () => {
  assert.equal([numpyArray('scalar').shape, numpyArray('scalar').get()], [[], 2.5]);
  assert.equal(numpyArray('empty').shape, [0, 3]);
  assert.equal(plain(numpyArray('vector')), [1.5, NaN, -Infinity]);
});

test('a 64-bit integer is read where float64 holds it exactly, and refused where it does not', () => {
  assert.equal(plain(numpyArray('größe/x')), [2 ** 53, -(2 ** 63), 2 ** 62 + 2 ** 20]);
  assertThrows(() => numpyArray('inexact'), 'FormatError', 'key "inexact"', '9007199254740993');
  refuses(npyFile('<i8', [1], BigInt64Array.of(-(2n ** 53n) - 1n)), '-9007199254740993');
  refuses(npyFile('<u8', [1], BigUint64Array.of(2n ** 64n - 1n)), '18446744073709551615');
});

test('arrays that are not of real numbers are refused by name', () => {
  const kinds = { complex: 'complex', text: 'text', dates: 'dates', records: 'structured', objects: 'pickled' };
  for (const [key, kind] of Object.entries(kinds)) assertThrows(() => numpyArray(key), 'FormatError', `got`, kind);
});

test('an .npy header may have any key order, spacing and quotes, long integers, and any version', () => {
  const header = `{ "shape" : ( 2L,1L ) ,"fortran_order":False, "descr":"=i2"}`;
  for (const version of [1, 2, 3]) {
    assert.equal(plain(decodeTensor(npyWithHeader(header, Int16Array.of(7, -7), version))), [[7], [-7]]);
  }
  refuses(npyWithHeader(header, Int16Array.of(7, -7), 4), 'version 1 to 3, got 4.0');
});

test('decodeTensor takes an ArrayBuffer or an unaligned view, and shares no memory with it', () => {
  const file = npyFile('>f8', [2], javaDoubles(1, 2));
  const shifted = Buffer.concat([Buffer.of(0), file]).subarray(1);
  const tensor = decodeTensor(shifted);
  assert.equal(shifted, file);
  shifted.fill(0);
  assert.equal(plain(tensor), [1, 2]);
  assert.equal(plain(decodeTensor(Uint8Array.from(file).buffer)), [1, 2]);
});

test('an .npz file needs a key only where it holds several arrays', () => {
  const one = zipSync({ 'x.npy': numpyFiles['scalar.npy'], '__MACOSX/._x.npy': Uint8Array.of(0) });
  assert.is(decodeTensor(one).get(), 2.5);
  refuses(fromNumpy, '"bool", "f2 little"', 'more; choose one with the option key');
  assertThrows(() => decodeTensor(one, { key: 'y' }), 'FormatError', 'named "y", got only "x"');
  assertThrows(() => decodeTensor(numpyFiles['scalar.npy'], { key: 'y' }), 'FormatError', '.npz');
  refuses(zipSync({}), 'an empty zip file');
});

test('a file of the wrong length is refused, however much its header claims', () => {
  refuses(npyFile('<f8', [1e6, 1e6], new Float64Array(2)), 'float64 of shape [1000000, 1000000]', 'cut off');
  refuses(npyFile('<f8', [0, 1e15, 1e15]), 'under 2^53 elements');
  refuses(Buffer.concat([numpyFiles['vector.npy'], numpyFiles['vector.npy']]), 'one array to a file');
  refuses(nd4jFile([1, 2 ** 40, 1, 0, 1, 99], 'DOUBLE', 2 ** 40, javaDoubles(1)), 'cut off');
  refuses(Buffer.concat([nd4jRow(1), Buffer.of(0)]), 'expected the file to end');
});

test('one changed bit in an .npz file is caught by its checksum', () => {
  const file = encodeTensor({ x: new Float64Array(100) }, 'npz');
  file[500] ^= 1;
  refuses(file, 'key "x"', 'wrong checksum');
});

test('files of other kinds are named, with what to do', () => {
  refuses(new Uint8Array(), 'an empty file');
  refuses(Buffer.from('version https://git-lfs.github.com/spec/v1\n'), 'git lfs pull');
  refuses(Buffer.of(0x80, 4, 0x95), 'pickle');
  refuses(zipSync({ 'model/data.pkl': Uint8Array.of(0) }), 'a PyTorch file');
  refuses(Buffer.from('a,b\n1,2\n'), 'starts "a,b\\n1,2\\n"');
  assertThrows(() => decodeTensor('x.npy' as any), 'TypeError', 'read the file first');
  assertThrows(() => decodeTensor(fromNumpy, { name: 'x' } as any), 'TypeError', 'unknown option "name"');
});

test('decodeTensor reads ND4J arrays of every generation by their strides', () => {
  for (const mode of ['HEAP', 'DIRECT', 'JAVACPP', 'LONG_SHAPE', 'MIXED_DATA_TYPES']) {
    const file = nd4jFile([2, 2, 3, 1, 2, 0, 1, 102], 'FLOAT', 6, javaFloats(1, 4, 2, 5, 3, 6), mode);
    assert.equal([decodeTensor(file).data, decodeTensor(file).shape], [Float32Array.of(1, 2, 3, 4, 5, 6), [2, 3]]);
  }
  refuses(nd4jFile([2, 2, 2, 1, 1, 0, 1, 99], 'FLOAT', 4, javaFloats(1, 2, 3, 4)), 'strides that fit shape [2, 2]');
  refuses(nd4jFile([1, 3, 1, 0, 1, 99], 'FLOAT', 2, javaFloats(1, 2)), 'expected 3 elements');
});

test("decodeTensor reads ND4J's narrow and integer types, and refuses the others by name", () => {
  const pair = (type: string, data: Buffer) => nd4jFile([1, 2, 1, 0, 1, 99], type, 2, data);
  assert.equal(plain(decodeTensor(pair('HALF', Buffer.from('3e000001', 'hex')))), [1.5, 2 ** -24]);
  assert.equal(plain(decodeTensor(pair('BFLOAT16', Buffer.from('3fc0c120', 'hex')))), [1.5, -10]);
  assert.equal(plain(decodeTensor(pair('LONG', javaLongs(-3, 2 ** 40)))), [-3, 2 ** 40]);
  assert.equal(plain(decodeTensor(pair('UBYTE', Buffer.of(255, 1)))), [255, 1]);
  refuses(pair('COMPRESSED', Buffer.of(0, 0)), '"COMPRESSED"');
});

test('encodeTensor writes the very bytes that NumPy does', () => {
  const same = (tensor: any, key: string) => assert.equal(encodeTensor(tensor, 'npy'), numpyFiles[`${key}.npy`], key);
  const shape = [2, 3, 4];
  for (const [code, Kind] of Object.entries(SAME_TYPE))
    same({ data: new Kind(valuesOf(code)), shape }, `${code} little`);
  same({ data: BigInt64Array.from(VALUES.i, BigInt), shape }, 'i8 little');
  same({ data: BigUint64Array.from(VALUES.u, BigInt), shape }, 'u8 little');
  same({ data: Buffer.from(VALUES.u), shape }, 'u1 little');
  same({ data: Uint8ClampedArray.from(VALUES.u), shape }, 'u1 little');
  same({ data: Float64Array.from(VALUES.f).reverse(), shape, stride: [-12, -4, -1], offset: 23 }, 'f8 little');
  same({ data: [], shape: [0, 3] }, 'empty');
  same(2.5, 'scalar');
});

test('encodeTensor writes an ND4J array with flags that agree with its type, and leaves its input alone', () => {
  const data = Float32Array.of(1, 2);
  const floats = nd4jFile([2, 1, 2, 2, 1, 8192, 1, 99], 'FLOAT', 2, javaFloats(1, 2));
  assert.equal(Buffer.from(encodeTensor({ data, shape: [1, 2] }, 'nd4j')), floats);
  assert.equal(data, Float32Array.of(1, 2));
  assert.equal(Buffer.from(encodeTensor([[0.1, 0.2]], 'nd4j')), nd4jRow(0.1, 0.2));
  assertThrows(() => encodeTensor(1, 'nd4j'), 'ShapeError', 'at least one axis');
});

test('encodeTensor writes a record as an .npz file, whatever its keys', () => {
  const file = encodeTensor({ ['__proto__']: [1], 'größe/x': Int8Array.of(2) }, 'npz');
  assert.equal(Object.keys(unzipSync(file)), ['__proto__.npy', 'größe/x.npy']);
  assert.equal(plain(decodeTensor(file, { key: '__proto__' })), [1]);
  assertThrows(() => encodeTensor([1] as any, 'npz'), 'TypeError', 'a record of tensors');
  assertThrows(() => encodeTensor({ x: 'a' } as any, 'npz'), 'TypeError', 'key "x"');
  assertThrows(() => encodeTensor([1], 'csv' as any), 'RangeError', "'npy', 'npz', 'nd4j'");
});

test('damaged tensor files end in a result or a FormatError', async () => {
  const array = numpyFiles['i8 big fortran.npy'];
  const files = [array, zipSync({ 'x.npy': array }), zipSync({ 'x.npy': array }, { level: 0 }), nd4jRow(1, 2, 3)];
  files.push(nd4jFile([2, 2, 2, 1, 2, 0, 1, 102], 'FLOAT', 4, javaFloats(1, 2, 3, 4), 'HEAP'));
  for (const file of files) await assertSurvivesDamage(file, Number(process.env.MUTATIONS ?? 400), decodeTensor);
});

test.run();
