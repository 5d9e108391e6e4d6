// Trains a classifier on the Palmer penguins twice: on the raw measurements, and on standardized ones.
// With --dashboard it also shows both runs live in a page.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { from, identity, lastValueFrom, map, merge, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { batches, fromLoop, mergeStats, scanMoments, standardize, throttleLatest, windowedMean } from 'rxjs-metrics';
import { Classifier, type Examples } from './classifier.js';
import { openDashboard } from './dashboard.js';
import { CREDIT, loadPenguins } from './data.js';
import { showProgress, showStatistics } from './terminal.js';

const EPOCHS = 100;
const { values: flags } = parseArgs({ options: { dashboard: { type: 'boolean' } } });
const { training, shards, heldOut } = loadPenguins();
const dashboard = flags.dashboard ? await openDashboard() : undefined;

// Each island's birds are measured apart, as separate workers would, and the statistics are merged.
const shardStats = shards.map((shard) => from(batches(shard.xs, { batchSize: 16 })).pipe(scanMoments()));
const stats = await lastValueFrom(merge(...shardStats).pipe(mergeStats(), tap(dashboard?.add('measurements'))));

/** Trains a new classifier on batches that pass through `prepare`, and gives its held-out accuracy. */
async function trainAndTest(name: string, prepare: MonoTypeOperatorFunction<Examples>): Promise<number> {
  const classifier = new Classifier();
  const schedule = batches(training, { batchSize: 32, epochs: EPOCHS, shuffle: true, seed: 1, dtype: 'float32' });
  const steps = EPOCHS * schedule.batchesPerEpoch;
  const test$ = from(batches(heldOut, { batchSize: heldOut.xs.length, dtype: 'float32' }));
  const test = await lastValueFrom(test$.pipe(prepare));

  // At full speed it would be over before the page is open.
  const loss$ = fromLoop(schedule, async (batch) => (dashboard ? setTimeout(10, batch) : batch)).pipe(
    prepare,
    map((batch, index) => {
      const loss = classifier.train(batch);
      if ((index + 1) % schedule.batchesPerEpoch !== 0) return { loss };
      return { loss, val_loss: classifier.loss(test), val_accuracy: classifier.accuracy(test) };
    }),
    tap(dashboard?.add(name)),
    map(({ loss }) => loss),
  );
  await lastValueFrom(
    loss$.pipe(
      windowedMean(20),
      map((loss, index) => ({ loss, step: index + 1 })),
      throttleLatest(process.stdout.isTTY ? 50 : 500),
      tap(({ loss, step }) => showProgress(name, step, steps, loss)),
    ),
  );
  return classifier.accuracy(test);
}

console.log('Mean loss of the last 20 batches:\n');
const raw = await trainAndTest('raw', identity);
const standardized = await trainAndTest('standardized', standardize({ xs: stats }));

console.log(`\nStatistics of ${stats.count} training birds, merged from ${shards.length} shards:\n`);
showStatistics(stats);
const percent = (share: number): string => `${(100 * share).toFixed(1)} %`;
console.log(
  `\nAccuracy on ${heldOut.xs.length} held-out birds: ${percent(raw)} raw, ${percent(standardized)} standardized.`,
);
console.log(CREDIT);
if (dashboard) console.log(`\nThe dashboard stays at ${dashboard.url} until you press Ctrl+C.`);

assert.equal(stats.count, training.xs.length);
assert.ok(standardized > 0.9 && standardized > raw, 'standardizing should make the species easy to learn');
