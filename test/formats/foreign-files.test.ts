// Files of other tools. LeRobot's are written here, in the layout of its `serialize_dict`.
import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import {
  minMaxScaler,
  moments,
  momentsFrom,
  parseStats,
  scanCovariance,
  serializeStats,
  standardScaler,
} from 'rxjs-metrics';
import { scanMoments } from 'rxjs-metrics';
import { decodeStats, decodeTensor, encodeStats, encodeTensor } from 'rxjs-metrics/formats';
import { loadStats, readBatches, readColumns, saveStats } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { looksLikeStats } from '../../src/formats/stats/decode-stats.js';
import { assertClose, assertFails, assertThrows, collect, plain } from '../support/assertions.js';
import { assertSurvivesDamage, npyOf, scratchFolder } from '../support/binary-files.js';
import { assertRefusal, runCommand } from '../support/command.js';
import { lastOf } from '../support/splits.js';

const pathOf = (name: string) => `test/formats/fixtures/${name}`;
const bytesOf = (name: string) => readFileSync(pathOf(name));
const fromJson = (json: unknown) => decodeStats<any>(Buffer.from(JSON.stringify(json, null, 2)));
const rowsOf = async (path: string, options?) => (await collect(readBatches(path, options))).flatMap(plain);

for (const [name, { input, scaled }] of Object.entries<any>(JSON.parse(String(bytesOf('foreign-files.json'))))) {
  if (name === 'mobilevit.json' || name === 'tvp.json') {
    test(`${name} reverses the channels, so it is refused, and the advice scales as its writer does`, async () => {
      const { message } = await loadStats(pathOf(name)).catch((error) => error);
      const [, mean, std, inputScale] = /reverses.*mean: (\[.*\]), std: (\[.*\]).*inputScale: (.*)\}/
        .exec(message)!
        .map((part, at) => at && JSON.parse(part));
      const scaler = standardScaler(momentsFrom({ mean, std }), { inputScale });
      assertClose(plain(scaler.transform(input)).reverse(), scaled, 1e-5);
    });
    continue;
  }
  test(`${name} scales as its writer does, also after it is stored`, async () => {
    const loaded = await loadStats<any>(pathOf(name));
    for (const stats of [loaded, decodeStats(encodeStats(loaded, 'npz'))]) {
      const scaler = name.startsWith('min-max') ? minMaxScaler(stats) : standardScaler(stats);
      assertClose(plain(scaler.transform(input)), scaled, name.endsWith('.json') ? 1e-5 : 1e-12);
    }
  });
}

test("a preprocessor's rescaling is a default, and is folded into a DL4J normalizer", () => {
  const stats = fromJson({ config: { image_mean: [0.5], image_std: 0.25, rescale_factor: 0.125 } });
  assert.equal([stats.count, stats.inputScale], [NaN, 0.125]);
  assert.equal(plain(standardScaler(stats, { inputScale: 1 }).transform([8])), [30]);
  assert.equal(plain(decodeStats<any>(encodeStats(stats, 'dl4j')).features.mean), [4]);
  assertThrows(() => fromJson({ feature_extractor_type: 'Whisper' }), 'FormatError', 'no statistics', 'momentsFrom');
  assertThrows(() => decodeStats(bytesOf('clip.json').subarray(0, -9)), 'FormatError', 'cut off');
});

test("timm's statistics are for pixels from 0 to 255, also as a pair of files or after an edit in NumPy", async () => {
  const stats = fromJson({ architecture: 'vit', pretrained_cfg: { mean: [0.5, 0.5], std: [0.5, 0.5] } });
  const folder = scratchFolder();
  const pair = { mean: folder('mean.npy'), std: folder('std.npy') };
  await saveStats(pair, stats);
  const edited = unzipSync(encodeStats(stats, 'npz'), { filter: ({ name }) => name.endsWith('.npy') });
  for (const copy of [stats, await loadStats(pair), decodeStats(zipSync(edited))]) {
    assertClose(plain(standardScaler(copy).transform(Uint8Array.of(255, 0))), [1, -1]);
  }
});

test('MinMaxScaler(clip=True) holds its results to the range, in batches of any size and type', () => {
  for (const [low, high] of [
    [0, 1],
    [2, 4],
    [-1, 1],
  ]) {
    const attributes = { data_min_: [1], data_max_: [9], feature_range: [low, high], clip: 1 };
    const stats = decodeStats<any>(encodeTensor(attributes, 'npz'));
    for (const [Type, rows] of [
      [Float64Array, 3],
      [Float64Array, 3000],
      [Float32Array, 3000],
    ] as const) {
      const data = new Type(rows).map((_, row) => [20, 5, -7][row % 3]);
      const scaled = minMaxScaler(stats).transform({ data, shape: [rows, 1] });
      assert.equal(
        [...scaled.data],
        Array.from(data, (_, row) => [high, (low + high) / 2, low][row % 3]),
      );
    }
    assert.equal(plain(minMaxScaler(stats).transform([[20], [20]], { mask: [[1], [0]] })), [[high], [0]]);
    assertThrows(() => encodeStats(stats, 'dl4j'), 'TypeError', 'clip');
  }
});

test('JSON with a mean and a std is statistics: bare, under a key or with a prefix', async () => {
  const values = { mean: [1, 2], std: [3, 4] };
  const files: [object, string?][] = [
    [values],
    [{ names: ['a', 'b'], max_steps: 9, means: [1, 2], var: [9, 16] }],
    [{ action: values }, 'action'],
    [{ stats: values }, 'stats'],
    [{ robot: { action: { ...values, mask: [true, false] }, transitions: 9 } }, 'robot/action'],
    [{ action_mean: [1, 2], action_std: [3, 4] }, 'action'],
  ];
  for (const [json, key] of files) {
    const path = scratchFolder({ file: JSON.stringify(json) })('file');
    const [loaded, { stdout }] = await Promise.all([loadStats<any>(path), runCommand(['summary', path, '--json'])]);
    const [stats, printed] = [loaded, JSON.parse(stdout)].map((all) => (key ? all[key] : all));
    assert.equal({ mean: plain(stats.mean), std: plain(stats.std) }, values);
    assert.equal({ mean: printed.mean, std: printed.std }, values);
  }
  assertThrows(() => fromJson({ mean: [1, 2] }), 'FormatError', '"std"');
  await assertRefusal(['summary', '-'], { input: '{"mean": ["1"], "std": ["3"]}' }, '"mean"', 'numbers');
});

test('a log of means and stds is still a log', () => {
  const logs = [
    '{"step":[1,2],"mean":[1,2],"std":[3,4]}',
    '{"loss":[1,2],"reward_mean":[1,2],"reward_std":[3,4]}',
    '{"reward_mean":[1,2]}',
    '{"mean":[1,2],"std":[3,4]}\n{"mean":[1,2],"std":[3,4]}',
  ];
  for (const log of logs) assert.not(looksLikeStats(Buffer.from(log)), log);
});

test("LeRobot's depth images have their one channel on axis -3", () => {
  const { depth } = fromJson({ depth: { mean: [[[2]]], std: [[[4]]], count: [9] } });
  assert.equal([depth.featureAxis, plain(standardScaler(depth).transform([[[6, 10]]]))], [[-3], [[[1, 2]]]]);
});

test("our .npz holds the names as an array of NumPy's, and keeps them through an edit there", () => {
  const featureNames = ['größe', 'ok 😀', 'x'];
  const entries = unzipSync(encodeStats(moments([[1, 2, 3]], { featureNames }), 'npz'));
  assert.equal(Buffer.from(entries['feature_names.npy']).subarray(-60), bytesOf('feature-names.npy').subarray(-60));
  assert.match(
    Buffer.from(entries['feature_names.npy']).toString(),
    "{'descr': '<U5', 'fortran_order': False, 'shape': (3,), }",
  );
  delete entries['rxjs-metrics.json'];
  assert.equal(decodeStats<any>(zipSync(entries)).featureNames, featureNames);
});

test('groups that are named with half of a surrogate pair come back from .npz, each as itself', async () => {
  const keys = ['ok 😀'.slice(0, 4), 'ok \ude00', 'ok \ufffd', 'ok \ufffd.1'];
  const record = await lastOf([0, 1, 2, 3], scanMoments({ groupBy: (value: number) => keys[value] }));
  const loaded = decodeStats<any>(encodeStats(record, 'npz'));
  assert.equal(
    keys.map((key) => loaded[key].mean),
    [0, 1, 2, 3],
  );
});

test("scikit-learn's names are read from strings, and passed over in a pickle", () => {
  assert.equal(decodeStats<any>(bytesOf('standard.npz')).featureNames, ['größe', 'flat']);
  assert.is(decodeStats<any>(bytesOf('min-max.npz')).featureNames, undefined);
});

test('a variance that rounding left below 0 is a constant feature', () => {
  const stats = decodeStats<any>(encodeTensor({ mean_: [5, 1], var_: [-2e-43, 4], scale_: [1, 2] }, 'npz'));
  assert.equal(plain(standardScaler(stats).transform([7, 7])), [2, 3]);
  assertThrows(() => decodeStats(encodeTensor({ mean_: [5], var_: [-4], scale_: [1] }, 'npz')), 'FormatError', '-4');
});

const episode = (mean: number, count: number) => ({
  action: { min: [mean - 1, 0], max: [mean + 1, 0], mean: [mean, 0], std: [1, 0], count: [count], q01: [9, 9] },
  'observation.image': {
    min: [[[0]], [[0]]],
    max: [[[1]], [[1]]],
    mean: [[[0.5]], [[0.25]]],
    std: [[[0.5]], [[0.5]]],
    count: [count],
  },
});

test("LeRobot's statistics are a record, with images on axis -3", () => {
  const { action, 'observation.image': image } = fromJson(episode(3, 10));
  assert.equal([action.count, plain(action.mean), plain(action.max)], [10, [3, 0], [4, 0]]);
  assert.equal([image.featureAxis, plain(image.mean)], [[-3], [0.5, 0.25]]);
});

test("LeRobot's episodes are merged, and a cut line is named", () => {
  const text = [episode(0, 2), episode(4, 6)]
    .map((stats, index) => JSON.stringify({ episode_index: index, stats }))
    .join('\r\n');
  const { action } = decodeStats<any>(Buffer.from(`\ufeff${text}\n`));
  assert.equal(
    [action.count, plain(action.mean), plain(action.variance), plain(action.min)],
    [8, [3, 0], [4, 0], [-1, 0]],
  );
  assertThrows(() => decodeStats(Buffer.from(text.slice(0, -5))), 'FormatError', 'line 2', 'cut off');
});

test("LeRobot's episodes are known in any order of keys, as a list, and under a comment", async () => {
  const records = [episode(0, 2), episode(4, 6)].map((stats, index) => ({ stats, episode_index: index }));
  const lines = records.map((record) => JSON.stringify(record));
  for (const text of [lines.join('\r'), JSON.stringify(records, null, 2), `// Exported\n${lines.join('\n')}`]) {
    const { action } = JSON.parse((await runCommand(['summary', '-', '--json'], { input: text })).stdout);
    assert.equal([action.count, action.mean], [8, [3, 0]]);
  }
});

test("Python's bare Infinity and NaN are values of a normalizer", () => {
  const text = '{"action": {"min": [-Infinity, NaN], "max": [Infinity, 1], "mean": [0, 0], "std": [1, 1]}}';
  const { min, max } = decodeStats<any>(Buffer.from(text)).action;
  assert.equal([...plain(min), ...plain(max)], [-Infinity, NaN, Infinity, 1]);
});

test("summary finds timm's statistics behind a long list of labels", async () => {
  const labels = Array.from({ length: 1000 }, (_, index) => `class ${index}`);
  const config = { architecture: 'resnet18', label_names: labels, pretrained_cfg: { mean: [0.5], std: [0.25] } };
  const { stdout } = await runCommand(['summary', '-', '--json'], { input: JSON.stringify(config, null, 2) });
  assert.equal(JSON.parse(stdout).std, [0.25]);
});

test('safetensors of every type are read, whole and in batches', async () => {
  const values = [
    [1, -2.5],
    [0.125, 384],
    [3, 0],
  ];
  for (const key of ['f64', 'f32', 'f16', 'bf16']) {
    assert.equal(plain(decodeTensor(bytesOf('mixed.safetensors'), { key })), values);
    assert.equal(await rowsOf(pathOf('mixed.safetensors'), { key, batchSize: 2 }), values);
  }
  const others = ['i64', 'bool', 'scalar', 'empty'].map((key) =>
    plain(decodeTensor(bytesOf('mixed.safetensors'), { key })),
  );
  assert.equal(others, [[-(2 ** 40), 7], [1, 0], 5, []]);
});

test('a safetensors file that is cut, lies or needs a key says so', async () => {
  const file = bytesOf('images.safetensors');
  assertThrows(() => decodeTensor(file.subarray(0, -1)), 'FormatError', 'cut off');
  assertThrows(() => decodeTensor(Buffer.from(file).fill(0xff, 0, 8)), 'FormatError', 'header of');
  assertThrows(
    () => decodeTensor(Buffer.from(file.toString('latin1').replace('5,8', '9,9'), 'latin1')),
    'FormatError',
    '243 bytes',
  );
  assertThrows(() => decodeTensor(bytesOf('mixed.safetensors')), 'FormatError', '"f64"', 'option key');
  assertThrows(() => decodeTensor(bytesOf('mixed.safetensors'), { key: 'f8' }), 'FormatError', 'F8_E4M3');
  await assertSurvivesDamage(file, 300, decodeTensor);
});

for (const codec of ['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4']) {
  test(`Parquet gives its numbers and lists of one length: ${codec}`, async () => {
    const path = pathOf(`${codec}.parquet`);
    assert.equal(await readColumns(path), ['age', 'action[0]', 'action[1]', 'price', 'done', 'half']);
    const rows = [20, 30, NaN, 50, 60].map((age, row) => [
      age,
      row,
      row / 2,
      row / 4,
      Number(row === 2 || row === 4),
      row,
    ]);
    assertClose(await rowsOf(path, { batchSize: 3 }), rows);
  });
}

test('the columns of a Parquet file are chosen by name, and one of text is refused', async () => {
  const path = pathOf('snappy.parquet');
  assert.equal((await rowsOf(path, { columns: ['action[1]', 'AGE', 'action'] }))[1], [0.5, 30, 1, 0.5]);
  assert.equal(await readColumns(pathOf('pandas.parquet')), ['done', 'age']);
  for (const name of ['name', 'day', 'tokens'])
    await assertFails(rowsOf(path, { columns: [name] }), 'FormatError', name, 'leave it out');
  await assertFails(rowsOf(path, { columns: ['wage'] }), 'FormatError', '"wage"', '"age"');
});

test("a data frame's index and categories are no features unless asked for, and each field has its true type", async () => {
  const path = pathOf('pandas-types.parquet');
  assert.equal(await rowsOf(path), [[30], [50]]);
  assert.equal(await rowsOf(path, { columns: ['id', 'zip'] }), [
    [7, 10115],
    [9, 75001],
  ]);
  await assertFails(rowsOf(path, { columns: ['seen'] }), 'FormatError', 'got timestamps');
  const { stderr } = await runCommand(['fit', path, '-o', '-']);
  const lines = [
    'categories: zip',
    'timestamps: seen',
    'durations: stay',
    'structs: place',
    "the data frame's index: id",
  ];
  assert.equal(stderr.match(/(?<=left out, as they hold ).*/g), lines);
});

test('Parquet lists that are null in the first row group get their length from a later one', async () => {
  const path = pathOf('late-lists.parquet');
  assert.equal(await readColumns(path), ['l[0]', 'l[1]', 'x']);
  assert.equal(await rowsOf(path), [
    [NaN, NaN, 0],
    [NaN, NaN, 1],
    [1, 2, 2],
    [3, 4, 3],
  ]);
});

test('Parquet columns of many pages and row groups come whole and in order', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => [row, row % 7 === 0 ? NaN : row / 2]);
  assert.equal(await rowsOf(pathOf('pages.parquet')), rows);
});

test('a Parquet file that is cut or damaged is refused', async () => {
  const file = bytesOf('snappy.parquet');
  const folder = scratchFolder({
    cut: file.subarray(0, -20),
    lying: Buffer.from(file).fill(0x7f, file.length - 8, file.length - 4),
  });
  await assertFails(rowsOf(folder('cut')), 'FormatError', 'no footer', 'cut off');
  await assertFails(rowsOf(folder('lying')), 'FormatError', 'a footer that claims');
  await assertSurvivesDamage(file, 200, (bytes) => rowsOf(scratchFolder({ file: bytes })('file')));
});

test('fit joins Parquet and CSV by name, also from a pipe', async () => {
  const folder = scratchFolder({ 'more.csv': 'age,done\n20,0\n' });
  const { bytes } = await runCommand(['fit', '-', folder('more.csv'), '-o', '-'], { input: bytesOf('pandas.parquet') });
  const { featureNames, mean } = decodeStats<any>(bytes);
  assert.equal(
    [featureNames, plain(mean)],
    [
      ['done', 'age'],
      [0.5, 30],
    ],
  );
});

test('fit asks for the axis of images, and each choice that it offers works', async () => {
  const folder = scratchFolder({ 'digits.npy': npyOf([5, 8, 8], ([, row]) => row) });
  const fit = (...args: string[]) => ['fit', ...args, '-o', '-'];
  const meanOf = async (...args: string[]) => plain(decodeStats<any>((await runCommand(fit(...args))).bytes).mean);
  const [images, digits] = [pathOf('images.safetensors'), folder('digits.npy')];
  await assertRefusal(fit(images), {}, '[1, 3, 5, 8]', '--feature-axis 1 for');
  await assertRefusal(fit(digits), {}, '[5, 8, 8]', '--feature-axis none', '--feature-axis 1,2', '--feature-axis -1');
  assert.equal(await meanOf(images, '--feature-axis', '1'), [19.5, 59.5, 99.5]);
  assert.is(await meanOf(digits, '--feature-axis', 'none'), 3.5);
  assert.equal((await meanOf(digits, '--feature-axis', '1,2'))[2], Array(8).fill(2));
  assert.equal(await meanOf(digits, '--feature-axis', '-1'), Array(8).fill(3.5));
});

test('statistics that are too large for JSON are refused, and .npz is offered', async () => {
  const row = Float64Array.from({ length: 4096 }, (_, feature) => Math.sin(feature));
  const covariance = await lastOf([row, row.map(Math.cos)], scanCovariance({ emit: 'last' }));
  assertThrows(() => serializeStats(covariance), 'RangeError', '.npz');
  const text = serializeStats(moments(0)).replace('"mean":[', `"mean":[${'0,'.repeat(2 ** 25 + 2)}`);
  assertThrows(() => parseStats(text), 'FormatError', '.npz');
});

test('a record with more arrays than a zip file can count comes back whole', async () => {
  const groups = Array.from({ length: 6100 }, (_, group) => group);
  const record = await lastOf([groups], scanMoments({ groupBy: () => groups }));
  assert.equal(
    Object.values<any>(decodeStats(encodeStats(record, 'npz'))).map(({ mean }) => mean),
    groups,
  );
});

test.run();
