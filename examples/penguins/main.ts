// Trains a classifier on the Palmer penguins twice: on the raw measurements, and on all columns through a preprocessor.
// With --dashboard it also shows both runs live in a page.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { concatMap, from, lastValueFrom, map, merge, of, Subject, tap } from 'rxjs';
import {
  batches,
  classificationMetrics,
  diagnose,
  fromLoop,
  mergeStats,
  preprocessor,
  scanClassification,
  scanProfile,
  throttleLatest,
  windowedMean,
  type Classification,
  type LogEntry,
} from 'rxjs-metrics';
import { Classifier } from './classifier.js';
import { openDashboard } from './dashboard.js';
import { CREDIT, loadPenguins, oneHotSpecies, rawMeasurements, SPECIES, type Bird, type Penguins } from './data.js';
import { showEvaluation, showProfile, showProgress } from './terminal.js';

const EPOCHS = 100;
const { values: flags } = parseArgs({ options: { dashboard: { type: 'boolean' } } });
const { training, shards, heldOut } = loadPenguins();
const dashboard = flags.dashboard ? await openDashboard() : undefined;

// Each island's birds are profiled apart, as separate workers would, and the profiles are merged.
const shardProfiles = shards.map((shard) => from(shard).pipe(scanProfile()));
const profile = await lastValueFrom(merge(...shardProfiles).pipe(mergeStats(), tap(dashboard?.add('training birds'))));

// A missing number becomes the median, numbers are standardized, and island and sex become one-hot.
const columns = Object.keys(profile.columns).filter((name) => name !== 'Species');
const { featureNames, transform } = preprocessor(profile, { columns });
const allColumns = (birds: Bird[]): Penguins => ({ xs: transform(birds), ys: oneHotSpecies(birds) });

/** Trains a new classifier on what `prepare` makes of the birds, and evaluates it on the held-out ones. */
async function trainAndTest(name: string, prepare: (birds: Bird[]) => Penguins): Promise<Classification> {
  const examples = prepare(training);
  const classifier = new Classifier(examples.xs.featureNames.length);
  const schedule = batches(examples, { batchSize: 32, epochs: EPOCHS, shuffle: true, seed: 1, dtype: 'float32' });
  const steps = EPOCHS * schedule.batchesPerEpoch;
  const [test] = batches(prepare(heldOut), { batchSize: heldOut.length, dtype: 'float32' });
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
    concatMap(async (batch, index) => {
      const layers = index % 50 === 0 ? await classifier.inspect(batch) : undefined;
      const loss = classifier.train(batch);
      log$.next({ step: index + 1, metrics: { loss }, layers });
      const progress = { step: index + 1, epoch: Math.floor(index / schedule.batchesPerEpoch), loss, layers };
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
const unscaled = await trainAndTest('raw', rawMeasurements);
const evaluation = await trainAndTest('preprocessed', allColumns);
const [raw, preprocessed] = [unscaled, evaluation].map((result) => classificationMetrics(result).accuracy);

console.log(`The profile of ${profile.count} training birds, merged from ${shards.length} shards:\n`);
showProfile(profile);
console.log(`\nThe features: ${featureNames.join(', ')}`);
console.log('\nThe held-out birds of each species, by what the second model took them for:\n');
showEvaluation(evaluation);
const percent = (share: number): string => `${(100 * share).toFixed(1)} %`;
console.log(
  `\nAccuracy on ${heldOut.length} held-out birds: ${percent(raw)} raw, ${percent(preprocessed)} preprocessed.`,
);
console.log(CREDIT);
if (dashboard) console.log(`\nThe dashboard stays at ${dashboard.url} until you press Ctrl+C.`);

assert.equal(profile.count, training.length);
assert.ok(preprocessed > 0.9 && preprocessed > raw, 'preprocessing should make the species easy to learn');
