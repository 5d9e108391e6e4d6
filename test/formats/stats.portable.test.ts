import { readFileSync } from 'node:fs';
import { unzipSync, zipSync } from 'fflate';
import { lastValueFrom, of } from 'rxjs';
import {
  combineStats,
  minMaxScaler,
  moments,
  momentsFrom,
  scanMoments,
  serializeStats,
  standardScaler,
  type Moments,
} from 'rxjs-metrics';
import { decodeStats, decodeTensor, encodeStats, encodeTensor, type Dl4jNormalizer } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';
import {
  assertSurvivesDamage,
  javaDoubles,
  javaFloats,
  javaInts,
  javaText,
  nd4jFile,
  nd4jRow,
} from '../support/binary-files.js';

const fixture = (name: string) => readFileSync(`test/formats/fixtures/${name}`);
const refuses = (bytes: Uint8Array, ...facts: (string | RegExp)[]) =>
  assertThrows(() => decodeStats(bytes), 'FormatError', 'decodeStats: ', ...facts);
const fromNpz = (arrays: Record<string, any>) => decodeStats<Moments>(encodeTensor(arrays, 'npz'));

// prettier-ignore
const rows = [[1, 10], [3, 30]];
const stats = moments(rows);
const header = (type: string) => Buffer.concat([javaText('NORMALIZER'), javaInts(1), javaText(type)]);
const standardizeBody = Buffer.concat([Buffer.of(0), nd4jRow(2, 20), nd4jRow(1, 10)]);
const standardize = Buffer.concat([header('STANDARDIZE'), standardizeBody]);
const minMaxBody = Buffer.concat([
  Buffer.of(1),
  javaDoubles(-1, 1),
  nd4jRow(1, 10),
  nd4jRow(3, 30),
  nd4jRow(5),
  nd4jRow(9),
]);
const minMax = Buffer.concat([header('MIN_MAX'), minMaxBody]);

test('JSON and .npz give back every bit of a snapshot or a record, whatever its keys', async () => {
  const running = await lastValueFrom(of([[1e9 + 0.1, NaN]], [[1e9 + 0.7, -0]]).pipe(scanMoments({ order: 4 })));
  const scalar = moments([0.1, Infinity, 0.3], { featureAxis: null, nonFinite: 'skip' });
  const grid = moments([rows, rows], { featureAxis: [2, 1] });
  const record = { ['__proto__']: running, 'a/b': scalar, '\ufeffgröße': grid, '': stats };
  const ranged = decodeStats(minMax);
  for (const format of ['json', 'npz'] as const) {
    for (const given of [running, scalar, grid, record, ranged, {}]) {
      assert.is(serializeStats(decodeStats(encodeStats(structuredClone(given), format))), serializeStats(given));
    }
  }
});

test('our .npz has each value under its own name and shape, for NumPy', () => {
  const file = encodeStats({ xs: moments([rows, rows], { featureAxis: [1, 2] }), y: moments(7) }, 'npz');
  const array = (key: string) => decodeTensor(file, { key });
  assert.equal(plain(array('xs/mean')), rows);
  assert.equal([plain(array('xs/count')), plain(array('y/max')), array('y/max').shape], [2, 7, []]);
  assert.equal(plain(decodeTensor(encodeStats(stats, 'npz'), { key: 'std' })), [1, 10]);
});

// These files are never written again: every release must open them. They hold {xs, loss} after the inputs
// {xs: [[1, 10], [3, 30]], loss: 0.5} and {xs: [[8, 80]], loss: 1.5}, under the origin "rank-0".
for (const name of ['version-1.json', 'version-1.npz']) {
  test(`${name} opens, and a run goes on from it`, async () => {
    const resumeFrom = decodeStats<{ xs: Moments; loss: Moments }>(fixture(name));
    const { xs, loss } = resumeFrom;
    assert.equal(
      [xs.count, xs.origin, xs.featureAxis, plain(xs.mean), plain(xs.max)],
      [3, 'rank-0', [-1], [4, 40], [8, 80]],
    );
    assert.equal([loss.count, loss.mean, loss.std], [2, 1, 0.5]);
    const resumed = await lastValueFrom(of({ xs: [[4, 0]], loss: 4 }).pipe(scanMoments({ resumeFrom })));
    assertClose(plain(resumed.xs.variance), [6.5, 950]);
    assertClose(resumed.loss.mean, 2);
  });
}

test('a file from a newer release says so', () => {
  const entries = unzipSync(encodeStats(stats, 'npz'));
  const manifest = Buffer.from(entries['rxjs-metrics.json']).toString().replace('"version":3', '"version":4');
  refuses(zipSync({ ...entries, 'rxjs-metrics.json': Buffer.from(manifest) }), 'version 4', 'upgrade');
  delete entries['m2.npy'];
  refuses(zipSync(entries), '"m2"');
});

test('JSON that an editor or PowerShell saved again still opens', () => {
  const text = `\ufeff${JSON.stringify(JSON.parse(serializeStats(stats)), null, 4).replaceAll('\n', '\r\n')}`;
  for (const bytes of [Buffer.from(text), Buffer.from(text, 'utf16le')]) {
    assert.equal(plain(decodeStats<Moments>(bytes).mean), [2, 20]);
  }
});

test('JSON in another encoding is refused, and its names are never garbled', () => {
  const text = serializeStats(moments([[1]], { featureNames: ['größe'] }));
  assertThrows(() => decodeStats(Buffer.from(text, 'latin1')), 'FormatError', 'save the file as UTF-8');
});

test('an .npz file with mean and std or variance gives moments, which merge if it has a count', () => {
  assert.equal(plain(fromNpz({ mean: [2, 20], var: [1, 100] }).std), [1, 10]);
  assert.ok(Number.isNaN(fromNpz({ mean: [2, 20], std: [1, 10] }).count));
  const total = combineStats(fromNpz({ mean: [2, 20], std: [1, 10], count: [2] }), moments([[8, 80]]));
  assertClose(plain(total.variance), [26 / 3, 2600 / 3]);
});

test('values from NumPy apply along the axes that they would broadcast along', () => {
  const axesOf = (shape: number[]) => {
    const data = new Float64Array(shape.reduce((size, length) => size * length, 1));
    const { featureAxis, mean } = fromNpz({ mean: { data, shape }, std: { data, shape } });
    return [featureAxis, (mean as any).shape];
  };
  assert.equal(axesOf([1, 3, 1, 1]), [[-3], [3]]);
  assert.equal(axesOf([1, 4]), [[-1], [4]]);
  assert.equal(axesOf([1, 1]), [[-1], [1]]);
  assert.equal(axesOf([2, 1, 3]), [
    [-3, -1],
    [2, 3],
  ]);
  refuses(encodeTensor({ mean: [[1], [2]], std: [1, 2] }, 'npz'), 'std to have shape [2, 1]');
});

test('our .npz, saved again by NumPy, is read by its values, unless an edit has set them at odds', () => {
  const entries = unzipSync(encodeStats(stats, 'npz'));
  delete entries['rxjs-metrics.json'];
  const again = decodeStats<Moments>(zipSync(entries));
  assert.equal([again.count, plain(again.std), plain(again.max)], [2, [1, 10], [3, 30]]);
  refuses(zipSync({ ...entries, 'std.npy': encodeTensor([1, 1], 'npy') }), 'square root of variance');
});

test("scikit-learn's scalers scale here as they do there", () => {
  for (const [name, scaler] of [
    ['standard', standardScaler],
    ['min-max', minMaxScaler],
  ] as const) {
    const file = fixture(`scikit-learn-${name}.npz`);
    const scaled = scaler(decodeStats<Moments>(file)).transform(decodeTensor(file, { key: 'probe' }));
    assertClose(plain(scaled), plain(decodeTensor(file, { key: 'scaled' })));
  }
  const standard = decodeStats<Moments>(fixture('scikit-learn-standard.npz'));
  assert.equal([plain(standard.counts), plain(standard.std)[2]], [[3, 2, 3], 0]);
  assert.equal(plain(fromNpz({ mean_: [1], scale_: [2] }).std), [2]);
  refuses(fixture('scikit-learn-robust.npz'), 'mean and std', '"center_"');
});

test('an .npz file that holds no sound statistics is refused', () => {
  refuses(encodeTensor({ mean: [1] }, 'npz'), 'got "mean"');
  refuses(encodeTensor({ mean: [1], std: [-1] }, 'npz'), 'std', '-1');
  refuses(encodeTensor({ mean: [1, 2], std: [1, 2, 3] }, 'npz'), '[2]', '[3]');
  refuses(encodeTensor([1], 'npy'), 'a single array');
  refuses(Buffer.from('step,loss\n1,2\n'), 'expected statistics');
});

test('a DL4J normalizer is read bare, without its header, or from a model', () => {
  const model = (normalizer: Uint8Array) =>
    zipSync({ 'configuration.json': Buffer.from('{}'), 'normalizer.bin': normalizer });
  for (const file of [standardize, standardizeBody, model(standardize), model(standardizeBody)]) {
    const normalizer = decodeStats<Dl4jNormalizer>(file);
    const { mean, std, featureAxis, count } = normalizer.features;
    assert.equal(
      [Object.keys(normalizer), plain(mean), plain(std), featureAxis, count],
      [['features'], [2, 20], [1, 10], [1], NaN],
    );
  }
  refuses(zipSync({ 'configuration.json': Buffer.from('{}') }), 'a DL4J model with no normalizer');
  refuses(model(nd4jRow(1)), 'normalizer.bin', 'a bare array');
  refuses(model(Buffer.from('aced0005', 'hex')), 'serialized Java object');
  refuses(header('IMAGE_VGG16'), '"IMAGE_VGG16"');
});

test('a min-max normalizer brings its range to minMaxScaler, and its labels', () => {
  for (const file of [minMax, minMaxBody]) {
    const { features, labels } = decodeStats<Dl4jNormalizer>(file);
    assert.equal([plain(features.mean), features.range, plain(labels!.max)], [[NaN, NaN], [-1, 1], [9]]);
    assert.equal(
      plain(
        minMaxScaler(features).transform([
          [
            [1, 2],
            [30, 25],
          ],
        ]),
      ),
      [
        [
          [-1, 0],
          [1, 0.5],
        ],
      ],
    );
  }
});

test('encodeStats writes DL4J normalizers of both types, byte for byte', () => {
  const same = (actual: Uint8Array, expected: Buffer) => assert.equal(Buffer.from(actual), expected);
  same(encodeStats(stats, 'dl4j'), standardize);
  same(encodeStats({ features: stats, labels: undefined }, 'dl4j'), standardize);
  const labels = moments([5, 9], { featureAxis: null });
  same(encodeStats({ labels, features: stats }, 'dl4j', { range: [-1, 1] }), minMax);
  same(encodeStats(decodeStats(minMax), 'dl4j'), minMax);
});

test('encodeStats refuses what a format cannot hold', () => {
  const dl4j = (given: any) => () => encodeStats(given, 'dl4j');
  assertThrows(dl4j({ xs: stats }), 'TypeError', '{features, labels}', '"xs"');
  assertThrows(dl4j({ labels: stats }), 'TypeError', '{features, labels}');
  assertThrows(dl4j(moments([rows], { featureAxis: [1, 2] })), 'ShapeError', '[2, 2]');
  assertThrows(dl4j({ features: moments([[1, NaN]]) }), 'RangeError', 'key "features"', 'NaN for feature 1');
  assertThrows(() => encodeStats(stats, 'npz', { range: [0, 1] }), 'TypeError', "only with the format 'dl4j'");
  assertThrows(() => encodeStats(stats, 'dl4j', { range: [1, 0] }), 'RangeError', 'range');
  assertThrows(() => encodeStats(stats, 'npy' as any), 'RangeError', 'format');
  assertThrows(() => encodeStats({ loss: 1 } as any, 'npz'), 'TypeError', 'encodeStats: ', 'key "loss"');
  const wide = momentsFrom({ mean: new Float64Array(1_000_001), std: 1 });
  assertThrows(() => encodeStats(wide, 'json'), 'RangeError', 'use .npz');
});

test('a pair of ND4J files has its features on axis 1, and a pair of .npy files on the last', () => {
  const std = nd4jFile([1, 2, 1, 0, 1, 99], 'FLOAT', 2, javaFloats(1, 10), 'HEAP');
  const nd4j = decodeStats({ mean: nd4jRow(2, 20), std });
  assert.equal([plain(nd4j.mean), plain(nd4j.std), nd4j.featureAxis], [[2, 20], [1, 10], [1]]);
  assert.equal(decodeStats({ mean: encodeTensor([2], 'npy'), std: encodeTensor([1], 'npy') }).featureAxis, [-1]);
  assertThrows(() => decodeStats({ mean: nd4jRow(2), std }), 'FormatError', '[1]', '[2]');
  assertThrows(() => decodeStats({ mean: std } as any), 'TypeError', 'decodeStats: std: expected the bytes');
});

test('damaged files of statistics end in a result or a FormatError', async () => {
  const count = Number(process.env.MUTATIONS ?? 300);
  const own = encodeStats(moments(1), 'npz');
  const files = [own, fixture('version-1.json'), fixture('scikit-learn-min-max.npz'), standardize, minMax, minMaxBody];
  for (const file of [...files, zipSync({ 'normalizer.bin': minMax })])
    await assertSurvivesDamage(file, count, decodeStats);

  // A checksum hides damage from the readers behind it, so these entries are damaged before they are zipped.
  const foreign = unzipSync(encodeTensor({ mean: [1], std: [2], count: 3, feature_range: [0, 1] }, 'npz'));
  const targets = [
    [unzipSync(own), 'rxjs-metrics.json'],
    [unzipSync(own), 'counts.npy'],
    [foreign, 'std.npy'],
  ] as const;
  for (const [entries, name] of targets) {
    await assertSurvivesDamage(entries[name], count, (bytes) =>
      decodeStats(zipSync({ ...entries, [name]: bytes }, { level: 0 })),
    );
  }
});

test.run();
