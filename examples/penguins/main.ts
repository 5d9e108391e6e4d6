// Trains a classifier on the Palmer penguins twice: on the raw measurements, and on standardized ones.
// With --dashboard it also shows both runs live in a page.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import {
  concatMap,
  from,
  identity,
  lastValueFrom,
  map,
  merge,
  of,
  Subject,
  tap,
  type MonoTypeOperatorFunction,
} from 'rxjs';
import {
  batches,
  classificationMetrics,
  diagnose,
  fromLoop,
  mergeStats,
  scanClassification,
  scanMoments,
  standardize,
  throttleLatest,
  windowedMean,
  type Classification,
  type LogEntry,
} from 'rxjs-metrics';
import { Classifier, type Examples } from './classifier.js';
import { openDashboard } from './dashboard.js';
import { CREDIT, FEATURES, loadPenguins, SPECIES, speciesOf } from './data.js';
import { showEvaluation, showProgress, showStatistics } from './terminal.js';

const EPOCHS = 100;
const { values: flags } = parseArgs({ options: { dashboard: { type: 'boolean' } } });
const { training, shards, heldOut } = loadPenguins();
const dashboard = flags.dashboard ? await openDashboard() : undefined;

// Each island's birds are measured apart, as separate workers would, and the statistics are merged.
const shardStats = shards.map((shard) =>
  from(batches(shard.xs, { batchSize: 16 })).pipe(scanMoments({ featureNames: FEATURES })),
);
const stats = await lastValueFrom(merge(...shardStats).pipe(mergeStats(), tap(dashboard?.add('measurements'))));
const bySpecies = await lastValueFrom(of(training).pipe(scanMoments({ select: ({ xs }) => xs, groupBy: speciesOf })));

/** Trains a new classifier on batches that pass through `prepare`, and evaluates it on the held-out birds. */
async function trainAndTest(name: string, prepare: MonoTypeOperatorFunction<Examples>): Promise<Classification> {
  const classifier = new Classifier();
  const schedule = batches(training, { batchSize: 32, epochs: EPOCHS, shuffle: true, seed: 1, dtype: 'float32' });
  const steps = EPOCHS * schedule.batchesPerEpoch;
  const test$ = from(batches(heldOut, { batchSize: heldOut.xs.length, dtype: 'float32' }));
  const test = await lastValueFrom(test$.pipe(prepare));
  const evaluate = (): Promise<Classification> =>
    lastValueFrom(
      of({ predictions: classifier.logits(test), targets: test.ys }).pipe(
        scanClassification({ from: 'logits', classes: SPECIES }),
      ),
    );

  const findings: string[] = [];
  const log$ = new Subject<LogEntry>();
  log$.pipe(diagnose()).subscribe(({ message }) => findings.push(message));

  // At full speed it would be over before the page is open.
  const loss$ = fromLoop(schedule, async (batch) => (dashboard ? setTimeout(10, batch) : batch)).pipe(
    prepare,
    concatMap(async (batch, index) => {
      const layers = index % 50 === 0 ? await classifier.inspect(batch) : undefined;
      const loss = classifier.train(batch);
      log$.next({ step: index + 1, metrics: { loss }, layers });
      const progress = { step: index + 1, epoch: Math.floor(index / schedule.batchesPerEpoch), loss };
      if (progress.step % schedule.batchesPerEpoch !== 0) return progress;
      const evaluation = await evaluate();
      const { logLoss, accuracy } = classificationMetrics(evaluation);
      return { ...progress, val_loss: logLoss, val_accuracy: accuracy, 'held-out birds': evaluation };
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
  log$.complete();
  console.log(`\nDiagnosis of ${name}: ${findings.join('\n') || 'nothing is wrong.'}\n`);
  return evaluate();
}

console.log('Mean loss of the last 20 batches:\n');
const unscaled = await trainAndTest('raw', identity);
const evaluation = await trainAndTest('standardized', standardize({ xs: stats }));
const [raw, standardized] = [unscaled, evaluation].map((result) => classificationMetrics(result).accuracy);

console.log(
  `Statistics of ${stats.count} training birds, merged from ${shards.length} shards, and each species' mean:\n`,
);
showStatistics(stats, bySpecies);
console.log('\nThe held-out birds of each species, by what the standardized model took them for:\n');
showEvaluation(evaluation);
const percent = (share: number): string => `${(100 * share).toFixed(1)} %`;
console.log(
  `\nAccuracy on ${heldOut.xs.length} held-out birds: ${percent(raw)} raw, ${percent(standardized)} standardized.`,
);
console.log(CREDIT);
if (dashboard) console.log(`\nThe dashboard stays at ${dashboard.url} until you press Ctrl+C.`);

assert.equal(stats.count, training.xs.length);
assert.ok(standardized > 0.9 && standardized > raw, 'standardizing should make the species easy to learn');
