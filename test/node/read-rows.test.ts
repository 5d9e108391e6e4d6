import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstValueFrom } from 'rxjs';
import { readBatches, readColumns, readRows, type ReadRowsOptions } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { fileWith, folderWith } from '../support/logs.js';

const fixture = (name: string) => `test/cli/fixtures/${name}`;
const rowsOf = async (path: string, options?: ReadRowsOptions) => (await collect(readRows(path, options))).flat();
const read = (content: string | Uint8Array, options?: ReadRowsOptions) => rowsOf(fileWith(content), options);
const lines = (...texts: unknown[]) => `${texts.flat().join('\n')}\n`;
const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));

/** The cells as they are read from a table that has them beside a count. */
async function column(cells: unknown[], options?: ReadRowsOptions) {
  const rows = await read(
    lines(
      'n,x',
      cells.map((cell, at) => `${at},${cell}`),
    ),
    options,
  );
  return rows.map(({ x }) => (x instanceof Date ? x.toISOString() : x));
}

test('one table from pandas gives the same rows as CSV, Parquet, JSON, JSON Lines and a partitioned folder', async () => {
  const expected = readFileSync(fixture('trips.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .map((row) => ({ ...row, day: new Date(`${row.day}Z`) }));
  for (const name of ['trips.csv', 'trips.parquet', 'trips.json', 'trips.jsonl', 'trips']) {
    const rows = await rowsOf(fixture(name));
    assert.equal(
      rows.sort((a, b) => Number(a.trip_id) - Number(b.trip_id)),
      expected,
      name,
    );
  }
});

test('lists have batchSize rows, and columns are chosen by name, in their order', async () => {
  const lists = await collect(readRows(fixture('trips.parquet'), { batchSize: 40, columns: ['ZIP', 'stops'] }));
  assert.equal(
    lists.map(({ length }) => length),
    [40, 20],
  );
  assert.equal(Object.keys(lists[1][0]), ['zip', 'stops']);
  assert.is((await firstValueFrom(readRows(fixture('trips.csv'), { batchSize: 1 }))).length, 1);
  assertThrows(() => readRows('x', { types: { a: 'text' as never } }), 'RangeError', 'readRows', 'types');
});

test('a zip code stays text, wherever the first leading zero is, and in whichever part', async () => {
  for (const place of [0, 500, 2999]) {
    const zips = times(3000, (at) => (at === place ? '02134' : String(10001 + at)));
    assert.equal(await column(zips), zips);
  }
  const folder = folderWith({
    'part-10.csv': 'zip\n02134\n',
    'part-2.csv': 'zip\n94110\n',
    _SUCCESS: '',
    'README.md': 'x',
  });
  assert.equal(await rowsOf(folder), [{ zip: '94110' }, { zip: '02134' }]);
  assert.equal(await column([0, 0.5, 10]), [0, 0.5, 10]);
  assert.equal(await column(['007', 8], { types: { x: 'number' } }), [7, 8]);
});

test('a column that changes its type is an error that names the row, and the option that it offers works', async () => {
  const [numbers, words] = [times(1500, String), times(2000, (at) => `w${at % 3}`)];
  const cases: [unknown[], string][] = [
    [[...numbers, ...words], 'line 1502'],
    [[...words, ...numbers], 'line 2002'],
    [[...numbers, 'oops', ...numbers], 'line 1502'],
    [['oops', ...numbers], 'line 2'],
    [['2024-01-01', '2024-01-02', '2024-02-30'], 'line 4'],
  ];
  for (const [cells, place] of cases) {
    await assertFails(column(cells), 'FormatError', `log: ${place}:`, '"x"', '--types x=category');
    assert.equal(await column(cells, { types: { x: 'category' } }), cells);
  }
  await assertFails(read('{"x":1}\n\n{"x":2}\n{"x":"3"}\n'), 'FormatError', 'line 4', '--types x=category');
  await assertFails(read('[{"x":1},{"x":2},{"x":"3"}]'), 'FormatError', 'row 3');
  assert.equal(await read('[{"x":1},{"x":"3"}]', { types: { x: 'number' } }), [{ x: 1 }, { x: 3 }]);
  await assertFails(column([1, 'a'], { types: { x: 'number' } }), 'FormatError', 'line 3', '"a"');
});

test('digits among mostly text, or among many codes, are text', async () => {
  assert.equal(await column([1, 'a', 'b']), ['1', 'a', 'b']);
  const tickets = times(200, (at) => (at % 4 === 3 ? `A/5 ${at}` : `${113000 + at}`));
  assert.equal(await column(tickets), tickets);
});

test('an unknown column is an error that names the option, in every format', async () => {
  for (const name of ['trips.csv', 'trips.parquet', 'trips.jsonl']) {
    await assertFails(
      rowsOf(fixture(name), { columns: ['sped'] }),
      'FormatError',
      name,
      '"sped"',
      '--columns',
      '"speed"',
    );
    await assertFails(rowsOf(fixture(name), { types: { sped: 'number' } }), 'FormatError', '"sped"', '--types');
  }
});

test('words for no value are missing, but for those that may be categories', async () => {
  assert.equal(await column(['none', 'NA', 'NaN', '#DIV/0!', 1, '-inf']), [null, null, null, null, 1, -Infinity]);
  assert.equal(await column(['none', 'NA', '', 'Na', 'inf', 'mild']), ['none', null, null, 'Na', 'inf', 'mild']);
  assert.equal(await column(['NA', '', 'NO'], { types: { x: 'category' } }), ['NA', null, 'NO']);
  assert.equal(await read('{"x":NaN}\n{"x":"NA"}\n{"y":Infinity}\n{"y":1}\n'), [
    { x: null, y: null },
    { x: 'NA', y: null },
    { x: null, y: Infinity },
    { x: null, y: 1 },
  ]);
});

test('booleans, long integers and numbers as people type them keep their values', async () => {
  assert.equal(await column(['TRUE', 'false', '']), [true, false, null]);
  assert.equal(await column([1, '9007199254740993']), [1, 9007199254740993n]);
  const json = '[{"id": 9007199254740993,"s":"a:9007199254740993,","x":0.12345678901234568}]';
  assert.equal(await read(json), [{ id: 9007199254740993n, s: 'a:9007199254740993,', x: 0.12345678901234568 }]);
  assert.equal(await read('a;b\n1.234,5;50%\n0,25;Sa\u0303o\u00a0Paulo\n1;x\n'), [
    { a: 1234.5, b: '50%' },
    { a: 0.25, b: 'São Paulo' },
    { a: 1, b: 'x' },
  ]);
});

test('dates are read as spreadsheets write them, and an unclear order is an error', async () => {
  const day = '2024-02-01T00:00:00.000Z';
  for (const cell of ['2024-02-01', '2024/2/1', '01.02.2024', '1 Feb 2024', '"February 1, 2024"', '01-Feb-24']) {
    assert.equal(await column([cell]), [day], cell);
  }
  for (const cell of ['2024-02-01T13:30:00Z', '2024-02-01 08:00:00.000000-05:30', '1 Feb 2024 1:30 PM']) {
    assert.equal(await column([cell]), ['2024-02-01T13:30:00.000Z'], cell);
  }
  assert.is((await column(['01/02/2024', '13/02/2024']))[0], day);
  assert.is((await column(['2/1/24', '2/13/24']))[0], day);
  await assertFails(column(['01/02/2024']), 'FormatError', 'line 2', '"x"', '--dates');
  assert.equal(await column(['01/02/2024'], { dates: 'day-first' }), [day]);
  assert.equal(await column(['1.2.30', '555-12-3456', 'May']), ['1.2.30', '555-12-3456', 'May']);
});

test('a table with no numbers loses no row, whatever is above it or in it', async () => {
  const cells = [
    ['#ff0000', 'step'],
    ['colour', 'epoch'],
    ['name', ''],
    ['1', 'b'],
    ['//host', 'c'],
  ];
  const expected = cells.map(([colour, name]) => ({ colour, name: name || null }));
  for (const separator of [',', ';', '\t', '|']) {
    for (const top of [[], ['Paints', ''], [`Paints${separator}`], ['# exported']]) {
      const table = lines(
        top,
        [['colour', 'name'], ...cells].map((row) => row.join(separator)),
      );
      assert.equal(await read(table), expected, table);
    }
  }
  assert.equal(await read('a,b\nx,y\na,b\nz,w\n'), [
    { a: 'x', b: 'y' },
    { a: 'z', b: 'w' },
  ]);
  assert.equal(await read('x,y\nz,w\n', { header: false }), [
    { 0: 'x', 1: 'y' },
    { 0: 'z', 1: 'w' },
  ]);
});

test('odd names and categories stay apart, and stay text', async () => {
  const long = 'x'.repeat(2 ** 20);
  const values = ['__proto__', '=1+1', long, `${long}y`, '1'];
  const json = values.map((value) => `{"__proto__":${JSON.stringify(value)}}`);
  for (const table of [lines('__proto__', values), lines(json), `[${json}]`]) {
    const rows = await read(table);
    assert.ok(rows.length === values.length && rows.every((row, at) => Object.values(row)[0] === values[at]));
    assert.equal([Object.keys(rows[0]), Object.getPrototypeOf(rows[0])], [['__proto__'], Object.prototype]);
  }
  assert.equal(await read('[{"x":1},{"x":"1"},{"x":"a"}]'), [{ x: 1 }, { x: '1' }, { x: 'a' }]);
});

test('objects and lists of numbers become columns, and other lists text', async () => {
  const rows = await read('{"a":null,"p":[1,2],"ids":[1],"tags":["x"]}\n{"a":{"b":3},"p":[4,NaN],"ids":[1,2]}\n');
  assert.equal(rows, [
    { 'a.b': null, 'p[0]': 1, 'p[1]': 2, ids: '[1]', tags: '["x"]' },
    { 'a.b': 3, 'p[0]': 4, 'p[1]': null, ids: '[1,2]', tags: null },
  ]);
});

test('a list of records may be one line of any length, indented, or UTF-16', async () => {
  const records = times(9000, (id) => ({ id, text: `é}"\\${'x'.repeat(1000)}` }));
  const rows = await read(JSON.stringify(records));
  assert.equal([rows.length, rows.at(-1)], [9000, records.at(-1)]);
  const two = records.slice(0, 2);
  assert.equal(await read(Buffer.from(`\ufeff${JSON.stringify(two, null, 2)}`, 'utf16le')), two);
});

test('remarks between records are passed over, and a word for no value among numbers is missing', async () => {
  assert.equal(await read('```json\n// a {note}\n{"x":"n/a"}\n# "\n{"x":1}\n```\n'), [{ x: null }, { x: 1 }]);
});

test('JSON that is no list of records, or is cut off, is refused by both readers', async () => {
  for (const json of ['[[1,2],\n[4,5]]', '[1,2,3]', '{"a":{"0":1},"b":{"0":2}}', '{"n":1,"data":[{"a":1}]}']) {
    await assertFails(read(json), 'FormatError', 'line 1', "orient='records'");
    await assertFails(readBatches(fileWith(json)), 'FormatError', "orient='records'");
  }
  await assertFails(read('{"a":1}\n{"a":2\n{"a":3}\n'), 'FormatError', 'line 2', 'cut off');
  await assertFails(read('[{"a":1},'), 'FormatError', 'the end of the list');
  await assertFails(read('{"a":1}\n{"a":x}\n'), 'FormatError', 'line 2', 'expected JSON');
});

test('the parts of a folder share their columns, in any order, and none comes twice', async () => {
  const parts = { 'a.csv': 'x,y\n1,2\n', 'b.csv': 'y,x\n4,3\n', 'c.jsonl': '{"y":6,"x":5}\n' };
  const folder = folderWith(parts);
  assert.equal(await rowsOf(folder), [
    { x: 1, y: 2 },
    { x: 3, y: 4 },
    { x: 5, y: 6 },
  ]);
  assert.equal((await collect(readBatches(folder))).map(plain), [
    [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
  ]);
  assert.equal(await readColumns(folder), ['x', 'y']);
  const wider = folderWith({ ...parts, 'd.csv': 'x,y,z\n1,2,3\n' });
  await assertFails(rowsOf(wider), 'FormatError', join(wider, 'd.csv'), '"z"', '--columns');
  await assertFails(readBatches(wider), 'FormatError', 'd.csv', '"z"', '--columns');
  assert.is((await rowsOf(wider, { columns: ['x', 'y'] })).length, 4);
  await assertFails(rowsOf(folderWith({ ...parts, 'a.json': '[]' })), 'FormatError', 'a.csv', 'a.json');
  const info = { 'about.json': '{"rows":2}' };
  await assertFails(rowsOf(folderWith({ ...parts, ...info })), 'FormatError', 'about.json', '"rows"');
  await assertFails(rowsOf(folderWith()), 'FormatError', 'an empty one');
});

test('readBatches takes the numbers of JSON, as it does those of CSV', async () => {
  const options = { columns: ['speed', 'paid'], batchSize: 100 };
  const [expected, ...others] = await Promise.all(
    ['trips.csv', 'trips.json', 'trips.jsonl'].map((name) => collect(readBatches(fixture(name), options))),
  );
  for (const batches of others) assert.equal(batches.map(plain), expected.map(plain));
  assert.equal(await readColumns(fileWith('{"s":"a","x":1}\n{"late":2}\n')), ['x', 'late']);
  await assertFails(readBatches(fixture('trips.json'), { columns: ['city'] }), 'FormatError', '"city"', 'text');
});

test.run();
