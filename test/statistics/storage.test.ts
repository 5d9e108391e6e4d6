import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { lastValueFrom, of } from 'rxjs';
import {
  mergeStats,
  moments,
  momentsFrom,
  parseStats,
  RunningMoments,
  scanMoments,
  serializeStats,
} from 'rxjs-metrics';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertThrows, plain } from '../support/assertions.js';

const text = serializeStats(
  moments([
    [1, 10],
    [5, 30],
  ]),
);
const edited = (edit: (json) => void) => {
  const json = JSON.parse(text);
  edit(json);
  return JSON.stringify(json);
};

test('every bit survives, NaN, Infinity and −0 too', async () => {
  const odd = [[-0, NaN, Infinity, -Infinity, 5e-324, 0.1]];
  for (const stats of [
    moments(odd),
    momentsFrom({ mean: 0.1, std: 0.3 }),
    await lastValueFrom(of({ odd, loss: 1 / 3 }).pipe(scanMoments({ order: 4 }))),
  ]) {
    assert.is(inspect(parseStats(serializeStats(stats)), { depth: null }), inspect(stats, { depth: null }));
  }
  assert.ok(Object.is(parseStats<any>(serializeStats(momentsFrom({ mean: -0, std: 1 }))).mean, -0));
});

test('text that was only reformatted still opens', () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const reformatted = `\uFEFF${JSON.stringify(JSON.parse(text), reversed, 2).replaceAll('\n', '\r\n')}\r\n`;
  assert.equal(parseStats(reformatted), parseStats(text));
});

test('text that is cut anywhere is a FormatError that says so', () => {
  for (let length = 0; length < text.length; length++) {
    assertThrows(() => parseStats(text.slice(0, length)), 'FormatError', 'parseStats:', 'cut off');
  }
});

test('text that was tampered with is a FormatError that names the cause', () => {
  const causes: [(json) => unknown, ...string[]][] = [
    [({ snapshot }) => (snapshot.fields.mean[0] += 1), 'checksum', 'changed'],
    [({ snapshot }) => (snapshot.featureAxis = [0]), 'checksum'],
    [(json) => delete json.checksum, 'checksum'],
    [({ snapshot }) => snapshot.fields.mean.pop(), '2 values in "mean"', 'got 1'],
    [({ snapshot }) => (snapshot.shape = [1e15]), 'values in "counts"'],
    [({ snapshot }) => delete snapshot.fields.m2, '"m2"'],
    [({ snapshot }) => (snapshot.fields.variance[1] = -1), 'negative', '"variance"'],
    [({ snapshot }) => (snapshot.fields.std[0] = null), '"std"', 'got null'],
    [({ snapshot }) => (snapshot.kind = 'median'), '"kind"', '"median"'],
    [({ snapshot }) => (snapshot.featureAxis = []), '"featureAxis"'],
    [({ snapshot }) => (snapshot.run = { order: 1 }), '"run"'],
    [(json) => delete json.snapshot, '"snapshot"'],
  ];
  for (const [edit, ...facts] of causes) assertThrows(() => parseStats(edited(edit)), 'FormatError', ...facts);
});

test('a newer version, or JSON of another kind, is a FormatError that says what to do', () => {
  assertThrows(() => parseStats(edited((json) => (json.version = 4))), 'FormatError', 'version 4', 'upgrade');
  assertThrows(() => parseStats('{"mean": [1], "std": [2]}'), 'FormatError', '{mean, std}', 'momentsFrom');
  assertThrows(() => parseStats(JSON.parse(text)), 'TypeError', 'text');
  assertThrows(() => serializeStats({ mean: 1 } as any), 'TypeError', 'serializeStats:', '"mean"');
  assertThrows(() => serializeStats(new RunningMoments() as any), 'TypeError', 'instance of RunningMoments');
});

// Never rewrite this file: every later release must open it. It holds the samples [1, 10], [3, 30] and [8, 80] under
// "xs", and 1, 2, NaN and 6 under "loss", from a run "worker-0" that was resumed from "first".
test('a file of version 1 opens whole, resumes and merges', async () => {
  const stored = parseStats<any>(readFileSync('test/statistics/fixtures/moments-v1.json', 'utf8'));
  const { xs, loss } = stored;
  assertClose(
    [xs.count, plain(xs.mean), plain(xs.variance), plain(xs.max), xs.featureAxis],
    [3, [4, 40], [26 / 3, 2600 / 3], [8, 80], [-1]],
  );
  assertClose(
    [loss.count, loss.mean, loss.std, loss.min, loss.skipped, loss.kurtosis],
    [3, 3, Math.sqrt(14 / 3), 1, 1, -1.5],
  );
  assert.equal([loss.origin, loss.run.ancestors[0].origin], ['worker-0', 'first']);

  const resumed$ = of({ loss: 7 }).pipe(scanMoments({ resumeFrom: stored, order: 4 }));
  const total: any = await lastValueFrom(resumed$.pipe(mergeStats(of(stored))));
  assertClose([total.loss.count, total.loss.mean, total.loss.variance, total.xs.count], [4, 4, 6.5, 3]);
});

test.run();
