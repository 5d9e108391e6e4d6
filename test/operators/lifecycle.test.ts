// What every operator promises of subscriptions and memory. A new operator joins with one line in `subjects`.
import { concat, defer, EMPTY, from, map, NEVER, Observable, of, range, Subject, take, tap, throwError } from 'rxjs';
import * as metrics from 'rxjs-metrics';
import { checkpoint } from 'rxjs-metrics/node';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { collect } from '../support/assertions.js';
import { scratchFolder } from '../support/binary-files.js';

const stats = metrics.moments([
  [0, 5],
  [4, 25],
]);
const first = (input: Float64Array) => input[0];

// Each takes a stream of Float64Arrays of length 2.
const subjects: Record<string, () => any> = {
  windowedMean: () => metrics.windowedMean(2),
  'windowedMean of numbers': () => metrics.windowedMean(2, { select: first }),
  'windowedMean of records': () => metrics.windowedMean(2, { select: (input: Float64Array) => ({ input }) }),
  smoothedMean: () => metrics.smoothedMean(0.5),
  scanMoments: () => metrics.scanMoments(),
  'scanMoments of numbers': () => metrics.scanMoments({ select: first }),
  'scanMoments in a window': () => metrics.scanMoments({ window: 2 }),
  'scanMoments, resumed': () => metrics.scanMoments({ resumeFrom: stats }),
  scanQuantiles: () => metrics.scanQuantiles(),
  'scanQuantiles of numbers': () => metrics.scanQuantiles({ select: first }),
  scanHistogram: () => metrics.scanHistogram({ edges: [0, 4, 40] }),
  scanCovariance: () => metrics.scanCovariance(),
  scanStats: () => metrics.scanStats({ of: first, merge: Math.max }, { window: 2 }),
  mergeStats: () => (source) => source.pipe(metrics.scanMoments(), metrics.mergeStats()),
  checkpoint: () => (source) => source.pipe(metrics.scanMoments(), checkpoint(scratchFolder()('stats.json'))),
  // A port carries one stream, so each subscriber has its own.
  postStats: () => (source) => defer(() => source.pipe(metrics.scanMoments(), metrics.postStats({ postMessage() {} }))),
  standardize: () => metrics.standardize(stats),
  'standardize, live': () => metrics.standardize(concat(of(stats), NEVER)),
  destandardize: () => metrics.destandardize(stats),
  standardizeOnline: () => metrics.standardizeOnline(),
  readTensors: () => metrics.readTensors(),
  earlyStopping: () => metrics.earlyStopping({ patience: 9, select: first }),
  detectSpikes: () => metrics.detectSpikes({ window: 2, select: first }),
  detectDrift: () => metrics.detectDrift(stats, { window: 2 }),
  // These two pass their inputs through, buffer and all.
  checkShape: () => (source) => source.pipe(metrics.checkShape([2]), map(first)),
  throttleLatest: () => (source) => source.pipe(map(first), metrics.throttleLatest(60_000)),
};

const rows = [
  [1, 10],
  [3, 30],
  [8, 80],
  [2, 5],
];
const fresh$ = from(rows).pipe(map((row) => Float64Array.from(row)));

/** A copy of an output as text, less the stamp that differs between subscriptions. */
const valuesOf = (output: unknown) =>
  JSON.stringify(output, (key, value) => (key === 'origin' || key === 'run' ? undefined : value));
const outputsOf = async (output$: Observable<unknown>) => (await collect(output$)).map(valuesOf);

for (const [name, create] of Object.entries(subjects)) {
  test(`${name} gives two subscribers at once the results that one gets alone`, async () => {
    const source = new Subject<Float64Array>();
    const output$ = source.pipe(create());
    const both = Promise.all([outputsOf(output$), outputsOf(output$)]);
    fresh$.subscribe(source);
    const alone = await outputsOf(fresh$.pipe(create()));
    assert.ok(alone.length > 0);
    assert.equal(await both, [alone, alone]);
  });

  test(`${name} stops a synchronous source when its subscriber leaves`, async () => {
    let produced = 0;
    let producedAtFirstOutput = 0;
    const source$ = range(0, 1e5).pipe(map(() => Float64Array.from(rows[produced++ % rows.length])));
    await collect(
      source$.pipe(
        create(),
        tap(() => (producedAtFirstOutput = produced)),
        take(1),
      ),
    );
    assert.is(produced, producedAtFirstOutput);
  });

  test(`${name} unsubscribes from a source that has not ended`, () => {
    const source = new Subject<Float64Array>();
    const subscription = source.pipe(create()).subscribe();
    assert.ok(source.observed);
    subscription.unsubscribe();
    assert.not.ok(source.observed);
  });

  test(`${name} passes on its source's error as it is, after the earlier results`, async () => {
    const failure = new Error('the loader broke');
    const seen: string[] = [];
    const failing$ = concat(
      fresh$,
      throwError(() => failure),
    ).pipe(
      create(),
      tap((output) => seen.push(valuesOf(output))),
    );
    assert.is(await collect(failing$).catch((error) => error), failure);
    assert.equal(seen, await outputsOf(fresh$.pipe(create())));
  });

  test(`${name} completes on an empty source without emitting`, async () => {
    assert.equal(await collect(EMPTY.pipe(create())), []);
  });

  test(`${name} neither keeps nor changes a reused buffer, and never rewrites an output`, async () => {
    const buffer = new Float64Array(2);
    const reused$ = from(rows).pipe(map((row) => (buffer.set(row), buffer)));
    const onArrival = await collect(fresh$.pipe(create(), map(valuesOf)));
    assert.equal(await outputsOf(reused$.pipe(create())), onArrival);
    assert.equal([...buffer], rows.at(-1));
  });
}

test('a subscriber that writes to an output does not spoil later ones', async () => {
  const spoil = (output) => [output, output.mean, output.min, output.counts].forEach((part) => part?.data?.fill(-7));
  for (const name of ['windowedMean', 'smoothedMean', 'scanMoments', 'scanMoments in a window', 'mergeStats']) {
    const spoiled$ = fresh$.pipe(
      subjects[name](),
      map((output) => ({ output, text: valuesOf(output) })),
      tap(({ output }) => spoil(output)),
      map(({ text }) => text),
    );
    assert.equal(await collect(spoiled$), await outputsOf(fresh$.pipe(subjects[name]())), name);
  }
});

test.run();
