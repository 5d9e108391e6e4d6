// Small files are cut into pieces here, on one thread. threads.test.ts runs the command with workers.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { evaluationJson } from '../../src/cli/evaluate/evaluation-report.js';
import { evaluateTable } from '../../src/cli/evaluate/evaluation.js';
import { fitFiles, fitJob } from '../../src/cli/fit/fit-files.js';
import { dataParts } from '../../src/cli/input.js';
import { profileJson } from '../../src/cli/profile/profile-report.js';
import { profileJob, readProfile } from '../../src/cli/profile/read-profile.js';
import { surveyJob } from '../../src/cli/table-survey.js';
import { toPieces, type Piece } from '../../src/cli/threads/pieces.js';
import { assertClose, plain } from '../support/assertions.js';
import { npyOf, scratchFolder } from '../support/binary-files.js';

const path = scratchFolder();
let files = 0;

function write(content: string | Uint8Array) {
  writeFileSync(path(`${++files}.data`), content);
  return path(`${files}.data`);
}

const lines = (count: number, line: (row: number) => string, end = '\n') =>
  Array.from({ length: count }, (_, row) => line(row) + end).join('');

/** The pieces that the latest `inPieces` has read, which tell whether it had to start again. */
let seen: Piece[] = [];
let beforePiece = () => {};
for (const job of [fitJob, profileJob, surveyJob] as any[]) {
  const { run } = job;
  job.run = (piece: Piece, ...rest: unknown[]) => (seen.push(piece), beforePiece(), run(piece, ...rest));
}

const readers = {
  async fit(parts: any, options: object) {
    const { stats, columns, ignored, warnings } = await fitFiles(parts, { nonFinite: 'skip', ...options });
    const { counts, mean, std, min, max, skipped } = stats as any;
    const values = Object.entries({ counts, mean, std, min, max }).map(([name, value]) => [name, plain(value)]);
    return { ...Object.fromEntries(values), skipped, columns, ignored: [...ignored], warnings };
  },
  profile: async (parts: any, options: object) => JSON.parse(profileJson(await readProfile(parts, options))),
  async evaluate(parts: any, options: any) {
    const evaluation = await evaluateTable(parts, options);
    const { classNames } = evaluation.total as any;
    return { ...JSON.parse(evaluationJson(evaluation)), classNames, skipped: evaluation.skipped };
  },
};

async function inPieces(count: number, command: keyof typeof readers, paths: string[], options = {}) {
  process.env.RXJS_METRICS_PIECES = String(count);
  seen = [];
  const parts = await dataParts(paths);
  const result = await readers[command](parts, { ...options, threads: 1 }).catch(({ message }) => ({ error: message }));
  const isWhole = (piece: Piece) => piece.length === parts.length && !piece[0].slice;
  return { result, wasCut: !seen.some(isWhole) };
}

function assertAlike(actual: any, expected: any, place = '') {
  if (typeof expected === 'number' && Math.abs(actual - expected) < 1e-13) return;
  if (typeof expected === 'number') return assertClose(actual, expected, 1e-13, place);
  if (typeof expected !== 'object' || expected === null) return assert.is(actual, expected, place);
  assert.equal(
    Object.keys(actual).sort(),
    Object.keys(expected).sort(),
    `${place}: ${JSON.stringify([actual, expected])}`,
  );
  for (const key in expected) assertAlike(actual[key], expected[key], `${place}.${key}`);
}

/** Gives the result of one piece, which every other number of pieces must give too. */
async function agreed(
  command: keyof typeof readers,
  paths: string[],
  { counts = [2, 7], isCut = true, ...options }: any = {},
) {
  const { result } = await inPieces(1, command, paths, options);
  for (const count of counts) {
    const cut = await inPieces(count, command, paths, options);
    assertAlike(cut.result, result, `${command} of ${paths} in ${count}`);
    if (isCut) assert.ok(cut.wasCut, `${command} of ${paths} in ${count} started again`);
  }
  return result;
}

test.after(() => void delete process.env.RXJS_METRICS_PIECES);

test('small data is one piece, and a gigabyte or a thousand files are many', async () => {
  delete process.env.RXJS_METRICS_PIECES;
  const small = await dataParts([write('x\n1\n'), write(new Uint8Array(2 ** 22))]);
  assert.equal(toPieces(small), [small]);
  const many = Array.from({ length: 1000 }, () => ({ ...small[0] }));
  assert.is(toPieces(many).length, 10);
  assert.equal(toPieces(many).flat(), many);
  assert.is(toPieces(many.slice(0, 250).map(() => small[1])).length, 32);
});

test('every row counts once, whatever its line end, encoding, separator and decimal mark', async () => {
  const plainText = `x,name,y\n${lines(101, (row) => `${row},é${row % 3},${row / 4}`)}`;
  const spellings = [
    plainText,
    plainText.trimEnd(),
    plainText.replaceAll('\n', '\r'),
    `\ufeff${plainText.replaceAll('\n', '\r\n')}`,
    `Export\n\n${plainText.replaceAll(',', ';').replaceAll('.', ',')}`,
    plainText.replaceAll(',', '  '),
    plainText.replace('50,é', 'x,name,y\n# resumed\n50,é'),
    Buffer.from(`\ufeff${plainText}`, 'utf16le'),
    lines(101, (row) => JSON.stringify({ x: row, name: `é${row % 3}`, y: row / 4 })),
    `[\n${lines(101, (row) => JSON.stringify({ x: row, name: `é${row % 3}`, y: row / 4 }), ',\n').slice(0, -2)}]`,
  ].map((content) => [write(content), {}] as const);
  for (const [file, options] of [
    ...spellings,
    [write(Buffer.from(plainText, 'latin1')), { encoding: 'latin1' }] as const,
  ]) {
    const { counts, mean, std } = await agreed('fit', [file], options);
    assertClose(
      [counts, mean, std],
      [
        [101, 101],
        [50, 12.5],
        [Math.sqrt(850), Math.sqrt(850) / 4],
      ],
    );
    const { columns } = await agreed('profile', [file], options);
    assert.equal(columns.name.top, [
      ['é0', 34],
      ['é1', 34],
      ['é2', 33],
    ]);
  }
});

test('a cut at any byte leaves quoted line breaks right, also where the quoted lines look like rows', async () => {
  const cell = '"says ""hi"",\n900,b\n\n901,c"';
  const text = `x,note\n${lines(6, (row) => `${row},${cell}`)}`;
  const { count, columns } = await agreed('profile', [write(text)], { counts: [2, 3, 5, text.length] });
  assert.equal([count, columns.x.max, columns.note.top], [6, 5, [['says "hi",\n900,b\n\n901,c', 6]]]);
  // No quote here shows by its neighbours whether it opens or closes.
  const unclear = write(`x,note\n${lines(6, (row) => `${row},",\n900,b\n901,"`)}`);
  const fitted = await agreed('fit', [unclear], { counts: [2, 3, 4, 5, 11, 130], isCut: false });
  assert.equal([fitted.counts, fitted.max], [[6], [5]]);
});

test('the first error of a file is reported, with its true line', async () => {
  const table = (odd: Record<number, string>) => write(`x,y\n${lines(3000, (row) => odd[row + 2] ?? `${row},1`)}`);
  const cases = [
    ['fit', table({ 2000: '1,oops', 2900: '1,2,3' }), 'line 2000: expected a number in column "y"'],
    ['profile', table({ 2000: '1,oops', 2900: '1,again' }), 'line 2000: expected a number in column "y"'],
    ['fit', table({ 2900: '1,"2' }), 'line 2900: expected a closing quote'],
    ['fit', table({ 3001: 'Total,3000' }), 'line 3001: '],
    [
      'fit',
      write(`x;y\n${lines(3000, (row) => `${row};${{ 1200: '1,5', 2800: '2.5' }[row] ?? 1}`)}`),
      'line 2802: expected one decimal mark',
    ],
    ['profile', write(lines(90, (row) => (row === 70 ? '{"x": }' : '{"x": 1}'))), 'line 71: '],
  ] as const;
  for (const [command, file, fact] of cases)
    assert.match((await agreed(command, [file], { isCut: false })).error, fact);
});

test('what only an earlier row can explain is still read right', async () => {
  const swapped = write(`a,b\n${lines(1500, () => '1,2')}b,a\n${lines(1500, () => '2,1')}`);
  assert.equal((await agreed('fit', [swapped], { isCut: false })).max, [1, 2]);
  const commas = write(`a\tb\n${lines(3000, (row) => `1\t${{ 1100: '0,5', 2900: '1.250' }[row] ?? 1}`)}`);
  assert.equal((await agreed('fit', [commas], { isCut: false })).max, [1, 1250]);
  const titled = write(`${'# 1,2\n'.repeat(40)}3 April 2024\n\na,b\n1,2\n3,4\n`);
  assert.equal((await agreed('fit', [titled], { isCut: false })).mean, [2, 3]);
});

test('a file that grows between its slices loses no row', async () => {
  const formats = [
    { header: 'x\n', line: String },
    { header: '', line: (x: number) => JSON.stringify({ x }) },
  ];
  for (const { header, line } of formats) {
    const file = write(header + lines(3000, line));
    beforePiece = () =>
      seen.length === 2 &&
      appendFileSync(
        file,
        lines(500, (row) => line(3000 + row)),
      );
    const fit = await inPieces(4, 'fit', [file]).finally(() => (beforePiece = () => {}));
    assertClose([fit.result.counts, fit.result.mean], [[3500], [1749.5]]);
  }
});

test('the type of a column follows from all pieces', async () => {
  const row = (at: number) =>
    [
      at === 2990 ? '02134' : 10001,
      at < 2000 ? '' : at,
      at === 10 ? 'none' : at < 2500 ? '' : 'red',
      at === 2999 ? '25/03/2024' : '01/02/2024',
    ].join();
  const { columns } = await agreed('profile', [write(`zip,late,colour,day\n${lines(3000, row)}`)]);
  assert.equal(Object.keys(columns), ['zip', 'late', 'colour', 'day']);
  assert.equal(columns.zip.top, [
    ['10001', 2999],
    ['02134', 1],
  ]);
  assert.equal([columns.late.missing, columns.late.mean], [2000, 2499.5]);
  assert.equal(columns.colour.top, [
    ['red', 500],
    ['none', 1],
  ]);
  assert.equal(columns.day.earliest, '2024-02-01T00:00:00.000Z');
});

const JSON_OF_THREE_KINDS = '{"c":"none"}\n{"c":{"a":1}}\n{"c":true}\n';

test('runs of any cells give the profile or the error of one piece', async () => {
  const cells = [
    '',
    '1',
    '2.5',
    'NA',
    'none',
    'inf',
    'true',
    'cat',
    '007',
    '2024-01-02',
    '13/01/2024',
    '01/13/2024',
    '02/03/2024',
  ];
  const values = [null, 1, 2.5, '1', 'none', true, '2024-01-02', [1], [1, 2], { a: 1 }, { b: 'x' }, undefined];
  const runs = <Cell>(choices: Cell[]) =>
    fc
      .array(fc.tuple(fc.constantFrom(...choices), fc.constantFrom(1, 3, 25)), { minLength: 1, maxLength: 4 })
      .map((pairs) => pairs.flatMap(([cell, length]) => Array<Cell>(length).fill(cell)));
  const text = fc.oneof(
    runs(cells).map((column) => `n,c\n${lines(column.length, (row) => `${row},${column[row]}`)}`),
    runs<unknown>(values).map((column) => lines(column.length, (n) => JSON.stringify({ n, c: column[n] }))),
  );
  const property = fc.asyncProperty(text, fc.integer({ min: 2, max: 5 }), async (content, count) => {
    const file = write(content);
    for (const command of ['profile', 'fit'] as const) await agreed(command, [file], { counts: [count], isCut: false });
  });
  await fc.assert(property, { seed: 1, numRuns: 50, examples: [[JSON_OF_THREE_KINDS, 3]] });
});

test('Parquet is cut between row groups and inside them', async () => {
  const fixture = (name: string) => `test/formats/fixtures/${name}.parquet`;
  const { counts, mean } = await agreed('fit', [fixture('pages')], { counts: [2, 3, 7, 16] });
  assertClose(
    [counts, mean],
    [
      [300, 257],
      [149.5, (44850 - 7 * 903) / 2 / 257],
    ],
  );
  for (const name of ['pages', 'snappy', 'late-lists', 'pandas-types']) {
    await agreed('profile', [fixture(name)]);
    // The others have lists, whose length is not the same in every row group.
    await agreed('fit', [fixture(name)], { isCut: name.startsWith('pa') });
  }
});

test('files and folders are shared out whole, and a warning comes once', async () => {
  for (const name of ['trips', 'trips.parquet', 'trips.jsonl']) await agreed('profile', [`test/cli/fixtures/${name}`]);
  const shards = [0, 1, 2, 3].map((shard) =>
    write(`x,y\n${lines(9, (row) => `${shard},${row === 4 ? 'oops' : row}`)}`),
  );
  const { mean, warnings } = await agreed('fit', shards, { counts: [2, 4, 9] });
  assert.equal([mean, warnings.length], [[1.5], 1]);
  const reordered = [write('a,b\n1,2\n'), write('b,a\n2,1\n'), write('a,b\n')];
  assert.equal((await agreed('fit', reordered, { isCut: false })).mean, [1, 2]);
  assert.match((await agreed('profile', [shards[0], reordered[0]], { isCut: false })).error, reordered[0]);
});

test('an array is cut between its tiles', async () => {
  const small = write(npyOf([4, 2], ([row, column]) => row + column));
  assert.equal((await agreed('fit', [small])).mean, [1.5, 2.5]);
  const rows = 2 ** 21 + 3;
  const large = write(npyOf([rows, 2], ([row, column]) => row * column, true));
  const { counts, mean } = await agreed('fit', [large], { counts: [3] });
  assertClose(
    [counts, mean],
    [
      [rows, rows],
      [0, (rows - 1) / 2],
    ],
  );
});

test('evaluate finds classes and groups in any piece, and keeps their order', async () => {
  const row = (at: number) =>
    `${at < 90 ? 'owl' : 'cat'},${at === 5 ? '' : at % 2 ? 'owl' : 'dog'},${at < 50 ? 'web' : 'app'}`;
  const labels = { target: 'is', prediction: ['said'], from: 'labels', groupBy: 'site', skipMissing: true };
  const { classNames, metrics, groups, skipped } = await agreed(
    'evaluate',
    [write(`is,said,site\n${lines(100, row)}`)],
    labels,
  );
  assert.equal([classNames, metrics.accuracy, skipped], [['cat', 'dog', 'owl'], 44 / 99, 1]);
  assert.equal(
    Object.entries(groups).map(([name, { metrics }]: any) => [name, metrics.accuracy]),
    [
      ['app', 20 / 50],
      ['web', 24 / 49],
    ],
  );

  const scores = write(`y,p\n${lines(100, (at) => `${Number(at % 3 === 0)},${at / 100}`)}`);
  assertClose(
    (await agreed('evaluate', [scores], { target: 'y', prediction: ['p'], from: 'probabilities' })).metrics.auroc,
    0.5,
  );
  await agreed('evaluate', [scores], { target: 'y', prediction: ['p'], from: 'values' });
  const wrong = write(readFileSync(scores, 'utf8').replace('0.8\n', '8\n'));
  const { error } = await agreed('evaluate', [wrong], {
    target: 'y',
    prediction: ['p'],
    from: 'probabilities',
    isCut: false,
  });
  assert.match(error, 'line 82: expected a probability');
});

test.run();
