// Builds files byte by byte, with none of the code under test.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as assert from 'uvu/assert';

const bytesOf = (values: ArrayBufferView) => Buffer.from(values.buffer, values.byteOffset, values.byteLength);

export function npyWithHeader(header: string, data: ArrayBufferView = new Uint8Array(), version = 1) {
  const length = version === 1 ? Uint16Array.of(header.length) : Uint32Array.of(header.length);
  const magic = Buffer.from(`\x93NUMPY${String.fromCharCode(version)}\0`, 'latin1');
  return Buffer.concat([magic, bytesOf(length), Buffer.from(header), bytesOf(data)]);
}

export function npyFile(descr: string, shape: number[], data?: ArrayBufferView, fortran = false) {
  const tuple = shape.map((length) => `${length},`).join(' ');
  return npyWithHeader(
    `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${tuple})}\n`,
    data,
  );
}

/** A float64 .npy file whose elements are `value(index)`. */
export function npyOf(shape: number[], value: (index: number[]) => number, fortran = false) {
  const axes = fortran ? [...shape.keys()] : [...shape.keys()].reverse();
  const data = new Float64Array(shape.reduce((size, length) => size * length, 1));
  const index = shape.map(() => 0);
  for (let position = 0; position < data.length; position++) {
    data[position] = value(index);
    for (const axis of axes) {
      if (++index[axis] < shape[axis]) break;
      index[axis] = 0;
    }
  }
  return npyFile('<f8', shape, data, fortran);
}

export const javaText = (text: string) => Buffer.concat([Buffer.of(0, text.length), Buffer.from(text)]);
export const javaInts = (...values: number[]) => bytesOf(Int32Array.from(values)).swap32();
export const javaLongs = (...values: number[]) => bytesOf(BigInt64Array.from(values, BigInt)).swap64();
export const javaFloats = (...values: number[]) => bytesOf(Float32Array.from(values)).swap32();
export const javaDoubles = (...values: number[]) => bytesOf(Float64Array.from(values)).swap64();

/** An ND4J array from its shape information and its elements' bytes. */
export function nd4jFile(information: number[], type: string, count: number, data: Buffer, mode = 'MIXED_DATA_TYPES') {
  const [integers, integerType] = mode.includes('_') ? [javaLongs, 'LONG'] : [javaInts, 'INT'];
  const shapeBuffer = [javaText(mode), integers(information.length), javaText(integerType), integers(...information)];
  return Buffer.concat([...shapeBuffer, javaText(mode), integers(count), javaText(type), data]);
}

/** A `[1, F]` array of doubles, as a normalizer holds. */
export function nd4jRow(...values: number[]) {
  const { length } = values;
  return nd4jFile([2, 1, length, length, 1, 16384, 1, 99], 'DOUBLE', length, javaDoubles(...values));
}

/** A new folder holding `files`, removed when the process ends. Gives a function from a name to its path. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'rxjs-metrics-test-'));
  if (scratchFolders.push(folder) === 1) {
    process.on('exit', () => scratchFolders.forEach((path) => rmSync(path, { recursive: true, force: true })));
  }
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return (name = '') => join(folder, name);
}
const scratchFolders: string[] = [];

/** Every truncation of `file` (a spread of them, if it is long), then `count` seeded mutations. */
function* damagedCopies(file: Uint8Array, count: number): Generator<Uint8Array> {
  for (let length = 0; length < file.length; length += Math.ceil(file.length / count)) yield file.subarray(0, length);
  let state = file.length;
  const random = (limit: number) => (state = (state * 48271) % 2147483647) % limit;
  for (let round = 0; round < count; round++) {
    const copy = Uint8Array.from(file);
    for (let edits = 1 + random(3); edits > 0; edits--) {
      const place = random(copy.length);
      const edit = random(4);
      if (edit === 0) copy[place] ^= 1 << random(8);
      else if (edit === 1) copy[place] = random(256);
      else if (edit === 2) copy.fill([0, 0xff, 0x7f, 0x39][random(4)], place, place + 1 + random(8));
      else copy.copyWithin(place, random(copy.length), copy.length - random(copy.length));
    }
    yield copy;
  }
}

/** `read` ends in a result or a `FormatError` for each damaged copy, and in the error at least once. */
export async function assertSurvivesDamage(file: Uint8Array, count: number, read: (bytes: Uint8Array) => unknown) {
  await read(file);
  let refusals = 0;
  for (const copy of damagedCopies(file, count)) {
    try {
      await read(copy);
    } catch (error: any) {
      assert.is(error.name, 'FormatError', `${error.stack}\nfor ${Buffer.from(copy).toString('base64')}`);
      refusals++;
    }
  }
  assert.ok(refusals > 0);
}
