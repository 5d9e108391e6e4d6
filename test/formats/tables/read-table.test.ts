import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readTable, type TableOptions } from '../../../src/formats/tables/index.js';
import { assertFails } from '../../support/assertions.js';
import { sampleFolder } from '../../support/samples.js';

async function read(content: string | Uint8Array, options?: TableOptions, chunkSize = 65536) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, index) =>
    bytes.subarray(index * chunkSize, (index + 1) * chunkSize),
  );
  const table = { columns: [] as readonly string[], rows: [] as number[][] };
  for await (const { columns, rows, data } of readTable(chunks, options)) {
    table.columns = columns;
    for (let row = 0; row < rows; row++)
      table.rows.push([...data.subarray(row * columns.length, (row + 1) * columns.length)]);
  }
  return table;
}

const clean = 'größe€,loss\n1,0.5\n2,-1234.25\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');
const sameAsClean: Record<string, string | Uint8Array> = {
  'a byte order mark': `\ufeff${clean}`,
  CRLF: clean.replaceAll('\n', '\r\n'),
  'CR alone': clean.replaceAll('\n', '\r'),
  'no last line end': clean.trimEnd(),
  'UTF-16': utf16(`\ufeff${clean}`),
  'big-endian UTF-16': utf16(`\ufeff${clean}`).swap16(),
  tabs: clean.replaceAll(',', '\t'),
  'aligned columns': 'größe€      loss\n     1       0.5\n     2  -1234.25\n',
  'semicolons and decimal commas': 'größe€;loss\n1;0,5\n2;-1234,25\n',
  'thousands points': 'größe€;loss\n1;0,5\n2;-1.234,25\n',
  'thousands spaces and a typographic minus': 'größe€;loss\n1;0,5\n2;−1\u00a0234,25\n',
  'thousands commas': 'größe€,loss\n1,0.5\n2,"-1,234.25"\n',
  'quoted decimal commas': 'größe€,loss\n1,"0,5"\n2,"-1234,25"\n',
  'quotes and padding': ' "größe€" , "loss" \n"1", "0.5"\n  2 ,\t-1234.25 \n',
  'a title': `Results, as of May, final\n\n${clean}`,
  'a title that a spreadsheet padded': `Results,\n,\n${clean}`,
  'export details': 'Exported by,someone\nRows,2\n\ngröße€,loss,note\n1,0.5,a\n2,-1234.25,b\n',
  'a separator line': `sep=;\n${clean.replaceAll(',', ';')}`,
  comments: '#{"a": 1, "b": "c"}\ngröße€,loss\n1,0.5\n# resumed, 2\n2,-1234.25\n',
  'a commented header': '# größe€ loss\n1.0e+00 5.0e-01\n2.0e+00 -1.23425e+03\n',
  'a row of units': 'größe€,loss\ncm,\n1,0.5\n2,-1234.25\n',
  'empty rows': '\n\ngröße€,loss\n\n1,0.5\n,\n  \n2,-1234.25\n\n',
  'a repeated header': 'größe€,loss\n1,0.5\n\ufeffgröße€,loss\n2,-1234.25\n',
  'a repeated header with other columns': 'größe€,loss\n1,0.5\nloss,note,größe€\n-1234.25,a,2\n',
  'an index column and a trailing separator': ',größe€,loss,\n0,1,0.5,\n1,2,-1234.25,\n',
  'text over several lines': 'größe€,note,loss\n1,"a,\n\n3,""b"",4\n",0.5\n2,5" disk,-1234.25\n',
  'text that starts like a comment': 'run,größe€,loss\n#1,1,0.5\n#2,2,-1234.25\n',
  'a Markdown table': '| größe€ | loss |\n|---|---|\n| 1 | 0.5 |\n| 2 | -1234.25 |\n',
};

for (const [name, content] of Object.entries(sameAsClean)) {
  test(`a table with ${name} reads as a clean one, in chunks of any size`, async () => {
    const rows = [
      [1, 0.5],
      [2, -1234.25],
    ];
    for (const size of [65536, 1, 5])
      assert.equal(await read(content, {}, size), { columns: ['größe€', 'loss'], rows });
  });
}

test('words and wrapped scalars are the values they stand for', async () => {
  const cells = [
    'nan',
    '-inf',
    'Infinity',
    'NA',
    '#DIV/0!',
    'True',
    '12.5%',
    'tensor(0.25)',
    '"tensor(2., device=0)"',
    '１２',
    '+.5',
  ];
  const { rows } = await read(`x\n${cells.join('\n')}\n`, { separator: ',' });
  assert.equal(rows.flat(), [NaN, -Infinity, Infinity, NaN, NaN, 1, 0.125, 0.25, 2, 12, 0.5]);
});

test('every spelling of a float64 reads as Number() reads it', async () => {
  const values = fc.sample(
    fc.oneof(
      fc.double({ noNaN: true }),
      fc.double({ min: -1e4, max: 1e4, noNaN: true }),
      fc.integer().map((n) => n / 997),
    ),
    { seed: 1, numRuns: 3000 },
  );
  const cells = values.flatMap((x, at) => [
    String(x),
    x.toExponential(at % 20),
    x.toFixed(at % 25),
    x.toPrecision(1 + (at % 18)),
  ]);
  const expected = [0.5, ...cells.map(Number)];
  assert.equal((await read(`x\n0.5\n${cells.join('\n')}`)).rows.flat(), expected);
  assert.equal(
    (await read(`x\n0,5\n${cells.join('\n').replaceAll('.', ',')}`, { decimal: ',' })).rows.flat(),
    expected,
  );
});

test('without a header the columns are numbered and no row is lost', async () => {
  assert.equal(await read('5.1,3,setosa\n4.9,2,setosa\n'), {
    columns: ['0', '1'],
    rows: [
      [5.1, 3],
      [4.9, 2],
    ],
  });
  assert.equal((await read('1\n2\n')).rows, [[1], [2]]);
  assert.equal((await read('NA,\n1,\n2,\n')).rows, [[NaN], [1], [2]]);
});

test('names may be numbers, and may come twice', async () => {
  assert.equal((await read('label,1,2\n7,0,3\n')).columns, ['label', '1', '2']);
  assert.equal(await read(',0,1\n0,5,6\n'), { columns: ['0', '1'], rows: [[5, 6]] });
  assert.equal(await read('a,a,__proto__\n1,2,3\n'), { columns: ['a', 'a.1', '__proto__'], rows: [[1, 2, 3]] });
});

test('columns are chosen by name, in the order asked for', async () => {
  assert.equal(await read('A,b,c\n1,2,3\n', { columns: ['c', 'a'] }), { columns: ['c', 'A'], rows: [[3, 1]] });
  await assertFails(read('a,b\n1,2\n', { columns: ['z'] }), 'FormatError', '"z"', '"a", "b"');
});

const ambiguous: [text: string, cause: string, options: TableOptions, rows: number[][]][] = [
  ['a;b\n1;1,234\n', 'line 2: "1,234"', { decimal: ',' }, [[1, 1.234]]],
  ['a;b\n1;1.234\n', 'line 2: "1.234"', { decimal: ',' }, [[1, 1234]]],
  ['a,b\n1,"1,234"\n', 'line 2: "1,234"', { decimal: '.' }, [[1, 1234]]],
  ['a,gpus\n0.5,"0,1"\n', 'one decimal mark', { decimal: '.', columns: ['a'] }, [[0.5]]],
  ['loss\n0,5\n1,25\n', 'one number or two', { decimal: ',' }, [[0.5], [1.25]]],
  ['width,mass\ncm,kg\n1,2\n', 'line 1 or line 2', { header: 1 }, [[1, 2]]],
  ['0,1,2\n0.5,1,2\n', 'names or data', { header: 1 }, [[0.5, 1, 2]]],
  [
    'land,2019,2020\nPeru,7,3\n',
    'names or data',
    { header: false },
    [
      [2019, 2020],
      [7, 3],
    ],
  ],
];

for (const [text, cause, options, rows] of ambiguous) {
  test(`${JSON.stringify(text)} is refused with the option that settles it`, async () => {
    await assertFails(read(text), 'FormatError', cause, `--${Object.keys(options)[0]}`);
    assert.equal((await read(text, options)).rows, rows);
  });
}

test('a later row settles the decimal mark of an earlier one', async () => {
  assert.equal((await read('a;b\n1.234;1,234\n2;0,5\n')).rows, [
    [1234, 1.234],
    [2, 0.5],
  ]);
});

test('a row of totals is refused, and a category of the same name is not', async () => {
  await assertFails(read('name,x\na,1\nb,2\nTotal,3\n'), 'FormatError', 'line 4', 'totals');
  assert.equal((await read('pooling,x\nmean,1\nmax,2\nmean,3\n')).rows, [[1], [2], [3]]);
});

test('a slip in the first row of a table without a header does not make it the header', async () => {
  for (const row of ['1.5,2,x', '1,2,3-', '1,2,(3)', '1,2,about 3']) {
    await assertFails(read(`${row}\n4,5,6\n7,8,9\n`), 'FormatError', 'line 1', 'names or data');
  }
});

test('a first row of wavelengths or years could be names, so it is not taken for data', async () => {
  const spectra = '0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8\n5,3,8,1,9,2,7,4\n';
  for (const table of ['400,450.5,500\n0.1,0.2,0.3\n0.4,0.2,0.1\n', '2021;2020;2019\n3,5;2;9\n4;8;1\n', spectra]) {
    await assertFails(read(table), 'FormatError', 'line 1', 'names or data');
    assert.is((await read(table, { header: 1 })).rows.length, table.split('\n').length - 2);
  }
  assert.is((await read('100,200,300\n90,210,150\n120,80,310\n')).rows.length, 3);
});

test('an encoding is never guessed: the error names the line and the option, which works', async () => {
  const cases = [
    ['shift_jis', Uint8Array.of(0x91, 0xb9, 0x8e, 0xb8, 10, 49, 10), ['損失'], 'line 1'],
    ['windows-1252', Buffer.from('Run\r\n\r\ngröße\x80,loss\r\n1,2\r\n', 'latin1'), ['größe€', 'loss'], 'line 3'],
    ['windows-1252', Buffer.from('x,name\n1,Ada\n2,José', 'latin1'), ['x'], 'line 3'],
    ['utf-16le', utf16(clean), ['größe€', 'loss'], 'byte order mark'],
  ] as const;
  for (const [encoding, bytes, columns, fact] of cases) {
    for (const size of [65536, 1, 5]) {
      await assertFails(read(bytes, {}, size), 'FormatError', fact, '--encoding', encoding);
      assert.equal((await read(bytes, { encoding }, size)).columns, columns);
    }
  }
});

test('a byte order mark outranks the option, and a replacement character is valid text', async () => {
  assert.equal((await read(`\ufeff${clean}`, { encoding: 'windows-1252' })).columns, ['größe€', 'loss']);
  assert.equal((await read('x,note\n1,\ufffd\n')).rows, [[1]]);
});

test('a row that does not fit is an error that names its line', async () => {
  await assertFails(read('a,b\n1,2\n3,0,5\n'), 'FormatError', 'line 3', 'expected 2 cells, got 3');
  await assertFails(read('a,b\n1,0,5\n2,0,25\n'), 'FormatError', 'line 2', 'expected 2 cells, got 3');
  await assertFails(read('a,b\r\n1,2\r\n3\r\n4,5\r\n', {}, 1), 'FormatError', 'line 3', 'got 1');
  await assertFails(read('a,b\n1,2\n3,0x10\n'), 'FormatError', 'line 3', '"b"', '"0x10"');
  await assertFails(read('1,2\nx,y\n3,4\n5,6\n'), 'FormatError', 'line 2', '"x"');
  await assertFails(read('a,b\n1,2\n3,"4\n5,6\n'), 'FormatError', 'line 3', 'closing quote');
  await assertFails(read('Dear reader\nthis is a letter\n'), 'FormatError', 'expected a table with numbers');
});

test('files that are not text are named for what they are', async () => {
  await assertFails(read('PK\x03\x04\x14\0'), 'FormatError', 'zip');
  await assertFails(read('version https://git-lfs.github.com/spec/v1\nsize 12\n'), 'FormatError', 'git lfs pull');
  await assertFails(read(Uint8Array.of(0x80, 4, 0x95, 1, 0)), 'FormatError', 'pickle');
  await assertFails(read(new Uint8Array(100)), 'FormatError', 'binary');
});

test('a table of which no line can be cut into cells is an error, and not empty', async () => {
  await assertFails(read('"a"x,1\n"b"x,2\n'), 'FormatError', 'line 1', 'closing quote');
});

test('an endless line, quote or row of cells is refused', async () => {
  function* endless(start: string, repeated: string) {
    yield Buffer.from(start);
    for (const chunk = Buffer.from(repeated.repeat(4096)); ;) yield chunk;
  }
  const drain = async (chunks: Iterable<Uint8Array>) => {
    for await (const block of readTable(chunks)) assert.ok(block.rows);
  };
  await assertFails(drain(endless('a,b\n', '12345678')), 'FormatError', 'line 2', '8 MiB');
  await assertFails(drain(endless('a,b\n1,2\n1,"', 'text\n')), 'FormatError', 'line 3', '1 MiB');
  await assertFails(read(`a,b\n1,2\n${','.repeat(300_000)}\n`), 'FormatError', '250000 columns');
});

const nist = sampleFolder(test, 'nist');
for (const name of nist ? readdirSync(nist).filter((file) => file.endsWith('.txt')) : []) {
  test(`the data of ${name} is found below its notes`, async () => {
    const { count, first, last } = JSON.parse(readFileSync(join(nist!, `${name}.expected.json`), 'utf8'));
    const { rows } = await read(readFileSync(join(nist!, name)));
    assert.equal([rows.length, rows[0], rows.at(-1)], [count, [first], [last]]);
  });
}

test('rows that are read as bytes give what they give as text, and the same error', async () => {
  const cells = [
    '-0',
    '007',
    '1.',
    '.5',
    '-',
    '',
    ' 2',
    '1e-3',
    '0.1234567890123456789',
    '9007199254740993',
    'NA',
    'nan',
  ];
  const odd = ['x', '"3"', 'é', '1,5', '1;5', '1.234.567', '\r', '\n', '\r\n', '\0', '# a', 'a,b,c', 'Total', '"4\n5"'];
  const cell = fc.oneof(
    { arbitrary: fc.integer().map((value) => String(value / 1000)), weight: 12 },
    { arbitrary: fc.constantFrom(...cells), weight: 6 },
    { arbitrary: fc.constantFrom(...odd), weight: 1 },
  );
  const rows = fc.array(fc.tuple(cell, cell, cell), { maxLength: 6 });
  const form = fc.tuple(fc.constantFrom(',', ';', '\t'), fc.constantFrom('\n', '\r\n'), fc.constantFrom('1', '1.5'));
  const options = fc.constantFrom({}, { columns: ['c', 'a'] }, { decimal: ',' } as const);
  const property = fc.asyncProperty(rows, form, options, async (last, [separator, end, first], given) => {
    const toBytes = (table: string[][]) => Buffer.from(table.map((row) => row.join(separator) + end).join(''));
    // The layout comes from the first chunk, and a chunk's first line is always read as text.
    const top = toBytes([['a', 'b', 'c'], ...Array(1000).fill(['1', first, '1'])]);
    const rest = toBytes([['1', '1', '1'], ...last]);
    async function valuesOf(chunks: Uint8Array[]) {
      const values = [];
      for await (const { data } of readTable(chunks, given)) values.push(...data);
      return values.slice(1990).map((value) => (Object.is(value, -0) ? '-0' : String(value)));
    }
    const [asBytes, asText] = [[top, rest], [Buffer.concat([top, rest])]].map((chunks) =>
      valuesOf(chunks).catch(String),
    );
    assert.equal(await asBytes, await asText);
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 100,
    examples: [[[['999.84', '0', '1,5']], [';', '\n', '1'], { columns: ['c', 'a'] }]] as any,
  });
});

test.run();
