import { existsSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { firstValueFrom, lastValueFrom } from 'rxjs';
import { fromLoop, scanMoments, standardScaler } from 'rxjs-metrics';
import { readBatches, readColumns, type ReadBatchesOptions } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runLength, runStarts, tileShape, tilesOf } from '../../src/formats/arrays/tiles.js';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { assertSurvivesDamage, npyFile, npyOf, scratchFolder } from '../support/binary-files.js';

const path = scratchFolder();

function batchesOf(content: string | Uint8Array, options?: ReadBatchesOptions) {
  writeFileSync(path('data'), content);
  return readBatches(path('data'), options);
}

const read = async (content: string | Uint8Array, options?: ReadBatchesOptions) =>
  (await collect(batchesOf(content, options))).map(plain);

/** An element shows its own index: 201 is at [2, 0, 1]. */
const digits = (index: number[]) => index.reduce((value, position) => value * 10 + position, 0);

test('readBatches gives the numeric columns of a table, says which, and makes a gap NaN', async () => {
  const told: (readonly string[])[] = [];
  const batches = await read('name,a,b\nx,1,2\ny,,4\nz,5,6\n', {
    batchSize: 2,
    onColumns: (names) => told.push(names),
  });
  assert.equal(JSON.stringify(batches), '[[[1,2],[null,4]],[[5,6]]]');
  assert.equal(told, [['a', 'b']]);
});

test('readBatches takes columns in the order asked for, and the options of a table', async () => {
  assert.equal(await read('a;b;c\r\n1,5;2;3\r\n', { columns: ['c', 'a'], decimal: ',' }), [[[3, 1.5]]]);
  assert.equal(await read('a,b\n1,2\n', { batchSize: 2 ** 50 }), [[[1, 2]]]);
  assert.equal(await read('a,b\n'), []);
});

test('readColumns names the columns that readBatches gives with the same options', async () => {
  const columnsOf = (content: string | Uint8Array, options?: ReadBatchesOptions) => {
    writeFileSync(path('data'), content);
    return readColumns(path('data'), options);
  };
  assert.equal(await columnsOf('name,Age,größe\nx,1,2\n'), ['Age', 'größe']);
  assert.equal(await columnsOf('name,Age,größe\nx,1,2\n', { columns: ['größe', 'age'], batchSize: 4 }), [
    'größe',
    'Age',
  ]);
  assert.equal(await columnsOf('1.5,2.5\n3,4\n'), ['0', '1']);
  assert.equal(await columnsOf(npyOf([2, 3], digits)), ['0', '1', '2']);
  assert.equal(await columnsOf(npyOf([2, 3], digits), { columns: ['2'] }), ['2']);
  await assertFails(columnsOf(npyOf([2, 3, 4], digits)), 'FormatError', `readColumns: ${path('data')}`, '2 axes');
  await assertFails(columnsOf('a,b\n1,2\n', { columns: ['c'] }), 'FormatError', '"c"', '"a", "b"');
});

test('batches of a long table are whole and in order across the chunks that it is read in', async () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => [row, -row - 1]);
  for (const batchSize of [7, 12_000]) {
    const batches = await read(`a,b\n${rows.join('\n')}\n`, { batchSize });
    assert.ok(batches.slice(0, -1).every((batch) => batch.length === batchSize));
    assert.is(batches.flat().join(' '), rows.join(' '));
  }
});

test('an array gives the same batches in row-major and Fortran order, bare or in an .npz file', async () => {
  const row = (at: number) => [0, 1].map((middle) => [0, 1, 2].map((last) => digits([at, middle, last])));
  for (const fortran of [false, true]) {
    const file = npyOf([5, 2, 3], digits, fortran);
    for (const content of [file, zipSync({ 'x.npy': file }), zipSync({ 'x.npy': file }, { level: 0 })]) {
      assert.equal(await read(content, { batchSize: 2 }), [[row(0), row(1)], [row(2), row(3)], [row(4)]]);
    }
  }
});

test('an array larger than what is read at once comes whole, in batches that own their memory', async () => {
  const [rows, columns] = [4300, 1000];
  for (const fortran of [false, true]) {
    const data = new Int32Array(rows * columns);
    for (let at = 0; at < data.length; at++) data[fortran ? (at % columns) * rows + Math.floor(at / columns) : at] = at;
    const file = npyFile('<i4', [rows, columns], data, fortran);
    for (const content of [file, zipSync({ 'x.npy': file }, { level: 0 })]) {
      let next = 0;
      for (const batch of await collect(batchesOf(content, { batchSize: 100 }))) {
        assert.equal([batch.shape, batch.stride, batch.dtype], [[100, columns], [columns, 1], 'int32']);
        assert.ok(batch.data.every((value) => value === next++));
      }
      assert.is(next, data.length);
    }
  }
});

test('tiles of any shape cover each element of a file once, and keep their whole axes', () => {
  const axes = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.boolean()), { maxLength: 4 });
  const property = fc.property(axes, fc.boolean(), fc.integer({ min: 1, max: 60 }), (given, fortranOrder, budget) => {
    const layout = { shape: given.map(([length]) => length), fortranOrder };
    const whole = [...given.keys()].filter((axis) => given[axis][1]);
    const seen = new Uint8Array(layout.shape.reduce((size, length) => size * length, 1));
    for (const tile of tilesOf(layout, tileShape(layout, whole, budget))) {
      assert.ok(whole.every((axis) => tile.shape[axis] === layout.shape[axis]));
      for (const start of runStarts(layout, tile)) {
        for (let step = 0; step < runLength(layout, tile.shape); step++) seen[start + step]++;
      }
    }
    assert.ok(seen.every((times) => times === 1));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a matrix's columns go by number, and an .npz file's arrays by key", async () => {
  const matrix = npyOf([2, 3], digits, true);
  const archive = zipSync({ 'xs.npy': matrix, 'ys.npy': npyFile('<i8', [2], BigInt64Array.of(7n, 8n)) });
  assert.equal((await read(matrix, { columns: ['2', '0'] })).flat(2), [2, 0, 12, 10]);
  assert.equal(await read(archive, { key: 'ys' }), [[7, 8]]);
  await assertFails(batchesOf(matrix, { columns: ['3'] }), 'FormatError', '"0" to "2", got "3"');
  await assertFails(batchesOf(archive), 'FormatError', '"xs", "ys"', 'option key');
  assert.equal(await read(npyFile('<f8', [0, 3])), []);
  assert.equal(await read(npyFile('<f8', [1e15, 0])), []);
});

test('a file is read only as far as its batches are taken', async () => {
  const files = [npyOf([1 << 20], () => 1), `a,b\n${'1,2\n'.repeat(1 << 20)}`];
  for (const content of files) {
    let rows = 0;
    const slowly$ = fromLoop(batchesOf(content, { batchSize: 1024 }), async (batch, index) => {
      // Had the reader run ahead during the wait, it would have had the whole file before this cut.
      if (index === 0) await new Promise((done) => setTimeout(done, 50)).then(() => truncateSync(path('data'), 4));
      rows += batch.shape[0];
    });
    await collect(slowly$).catch((error) => assert.match(error.message, 'cut short while being read'));
    assert.ok(rows > 0 && rows <= 1 << 18, `${rows} rows`);
  }
});

test('each use starts from the top, and leaving early closes the file', async () => {
  const openFiles = () => (existsSync('/dev/fd') ? readdirSync('/dev/fd').length : 0);
  writeFileSync(path('again'), npyOf([100], digits));
  const batches = readBatches(pathToFileURL(path('again')), { batchSize: 2 });
  const before = openFiles();
  for await (const batch of batches) {
    assert.equal(plain(batch), [0, 1]);
    break;
  }
  assert.is(openFiles(), before);
  assert.equal(plain(await firstValueFrom(batches)), [0, 1]);
  while (openFiles() > before) await new Promise(setImmediate);
});

test('an error names the call, the file and the place', async () => {
  const table = `a,b\n${'1,2\n'.repeat(5)}3,oops\n`;
  await assertFails(batchesOf(table), 'FormatError', `readBatches: ${path('data')}: line 7`, '"b"', '"oops"');
  await assertFails(batchesOf(npyFile('<f8', [1e9, 1e3])), 'FormatError', path('data'), 'cut off');
  await assertFails(batchesOf(npyOf([], () => 1)), 'FormatError', 'a single number');
  await assertFails(batchesOf('version https://git-lfs.github.com/spec/v1\nsize 12\n'), 'FormatError', 'git lfs pull');
  const missing = await collect(readBatches(path('none'))).catch((error) => error);
  assert.equal([missing.code, missing.message.includes(path('none'))], ['ENOENT', true]);
  assertThrows(() => readBatches('x', { batchSize: 0 }), 'RangeError', 'readBatches: expected batchSize');
  assertThrows(() => readBatches(3 as any), 'TypeError', 'expected path');
});

test('damaged arrays end in batches or a FormatError', async () => {
  const file = npyOf([3, 2], digits, true);
  for (const content of [file, zipSync({ 'x.npy': file })]) await assertSurvivesDamage(content, 150, read);
});

test('a zip64 archive, as NumPy writes past 2 GiB, is read by its wide fields', async () => {
  assert.equal(await read(readFileSync('test/formats/fixtures/zip64.npz')), [[0, 1, 2]]);
});

test("batches carry the header's names, so a table with its columns swapped is scaled rightly", async () => {
  const folder = scratchFolder({
    train: 'age,income\n20,1000\n40,3000\n',
    swapped: 'income,age\n2000,30\n',
    bare: '1,5\n3,2\n',
  });
  const stats = await lastValueFrom(readBatches(folder('train'), { batchSize: 1 }).pipe(scanMoments()));
  const [swapped] = await collect(readBatches(folder('swapped')));
  assert.equal(
    [stats.featureNames, swapped.featureNames],
    [
      ['age', 'income'],
      ['income', 'age'],
    ],
  );
  assert.equal(plain(standardScaler(stats).transform(swapped)), [[0, 0]]);
  assert.is((await collect(readBatches(folder('bare'))))[0].featureNames, undefined);
});

test.run();
