// Categories are users' text, which must stay apart, stay text and stay bounded wherever it goes.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { lastValueFrom, of } from 'rxjs';
import { preprocessor, scanCategories, scanProfile, serializeStats } from 'rxjs-metrics';
import { decodeStats, encodeStats, toPrometheus } from 'rxjs-metrics/formats';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readFrame } from '../../src/transport/wire/frame.js';
import { readWireStats, writeWireStats } from '../../src/transport/wire/stats.js';
import { scratchFolder } from '../support/binary-files.js';
import { runCommand } from '../support/command.js';
import { hasPrometheus, NO_PROMETHEUS } from '../support/prometheus.js';

const megabyte = 'x'.repeat(2 ** 20);
const short = [
  '__proto__',
  'constructor',
  '=1+1',
  1,
  '1',
  '"1"',
  true,
  'true',
  Infinity,
  'Infinity',
  '',
  ' ',
  'a\n\u001b[2J',
];
const halves = ['\ud800', '\ud801', '\ufffd', '"\\ud800"'];
const long = [megabyte, `${megabyte}y`, `${megabyte}z`, `${'x'.repeat(255)}😀`];
const labels = [...short, ...halves, ...long];
// Each has another count, so that any two that are mixed up show.
const samples = labels.flatMap((label, at) => Array(labels.length - at).fill(label));
const counts = labels.map((_, at) => labels.length - at);

const categories = await lastValueFrom(of(samples).pipe(scanCategories()));
const rows = samples.map((label) => ({ ['__proto__']: label, '\ud800': 1, '\ud801': 2 }));
const profile = await lastValueFrom(of(rows).pipe(scanProfile({ types: { ['__proto__']: 'category' } })));

const formats = {
  JSON: [(stats) => encodeStats(stats, 'json'), decodeStats],
  '.npz': [(stats) => encodeStats(stats, 'npz'), decodeStats],
  frames: [(stats) => writeWireStats([[undefined, stats]]), (bytes) => readWireStats(readFrame(bytes))],
} as Record<string, [(stats) => Uint8Array, (bytes) => any]>;

for (const [format, [write, read]] of Object.entries(formats)) {
  test(`they come back from ${format} as they were, in a few kilobytes`, () => {
    const files = [categories, profile].map(write);
    assert.ok(files.every(({ length }) => length < 20_000));
    const [alone, { columns }] = files.map((bytes) => read(bytes));
    assert.equal(Object.keys(columns), ['__proto__', '\ud800', '\ud801']);
    for (const found of [alone, columns['__proto__'].categories]) {
      assert.equal(found.weights, counts);
      assert.equal(found.categories.slice(0, -long.length), [...short, ...halves]);
      assert.equal(found.categories, categories.categories);
    }
  });
}

test('each is a feature of its own, with a name of its own', () => {
  const { featureNames, transform } = preprocessor(profile, { columns: ['__proto__'] });
  const hot = labels.map((label) => transform({ ['__proto__']: label }).data.indexOf(1));
  assert.equal([new Set(featureNames).size, new Set([...hot, -1]).size], [labels.length, labels.length + 1]);
  assert.equal([featureNames[hot[3]], featureNames[hot[4]]], ['__proto__=1', '__proto__="1"']);
  assert.is(transform({ ['__proto__']: categories.categories.at(-2) }).data.indexOf(1), -1);
});

test('each is a series of its own for Prometheus, also after UTF-8', () => {
  const page = Buffer.from(toPrometheus({ labels: categories, table: profile })).toString();
  const series = page.split('\n').filter((line) => /^\w/.test(line));
  assert.is(new Set(series.map((line) => line.replace(/ \S+$/, ''))).size, series.length);
  const ofCategories = series.filter((line) => line.startsWith('labels_category_samples{'));
  assert.equal(
    ofCategories.map((line) => Number(line.split(' ').at(-1))),
    counts,
  );
  assert.ok(page.length < 20_000);
});

test('Prometheus gets the heaviest 256 of many categories', async () => {
  const many = await lastValueFrom(of([...Array(300).keys(), 299]).pipe(scanCategories()));
  const lines = toPrometheus({ many }).match(/^many_category_samples\{.*/gm)!;
  assert.equal([lines.length, lines[0]], [256, 'many_category_samples{category="299"} 2']);
});

if (!hasPrometheus) test.skip(`categories ${NO_PROMETHEUS}`);
else {
  test("Prometheus' own checker takes the page", () => {
    const input = toPrometheus({ labels: categories, table: profile });
    const { status, stderr } = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
    assert.equal([status, stderr], [0, '']);
  });
}

test('summary lists them with no control character', async () => {
  const file = scratchFolder()('stats.json');
  writeFileSync(file, serializeStats({ labels: categories, table: profile }));
  const { stdout } = await runCommand(['summary', file]);
  assert.match(stdout, /^1 +18 .*\n"1" +17 /m);
  assert.match(stdout, /^__proto__ +category /m);
  assert.not.ok(stdout.includes('\u001b'));
});

test.run();
