// What watching a run costs: for each value as the stream grows, beside the demo's training, and in memory.
import { setImmediate } from 'node:timers/promises';
import * as tf from '@tensorflow/tfjs';
import { identity, lastValueFrom, map, range, type Observable, type OperatorFunction } from 'rxjs';
import {
  batches,
  checkShape,
  detectDrift,
  detectSpikes,
  earlyStopping,
  evaluateBatches,
  fromLoop,
  moments,
  readTensors,
  throttleLatest,
  windowedMean,
} from 'rxjs-metrics';
import { fromFit } from 'rxjs-metrics/tfjs';
import { Classifier } from '../../examples/penguins/classifier.js';
import { loadPenguins, MEASUREMENTS, rawMeasurements, SPECIES } from '../../examples/penguins/data.js';
import { median, printTable, race, ratio } from '../harness.js';

const finish = (stream$: Observable<unknown>) => lastValueFrom(stream$, { defaultValue: undefined });

async function costOfOneValue() {
  const [short, long] = [20_000, 400_000];
  const losses = Float64Array.from({ length: 1024 }, (_, index) => 2 + Math.sin(index));
  const lossAt = (index: number) => losses[index % losses.length];
  const through = (operator: OperatorFunction<number, unknown>) => (length: number) =>
    range(length).pipe(map(lossAt), operator);
  const streams: Record<string, (length: number) => Observable<unknown>> = {
    'a bare map': through(identity),
    fromLoop: (length) => fromLoop(Array(length).keys(), lossAt),
    throttleLatest: through(throttleLatest(50)),
    readTensors: through(readTensors()),
    checkShape: through(checkShape([])),
    earlyStopping: through(earlyStopping({ patience: long })),
    detectSpikes: through(detectSpikes()),
    'detectSpikes, window 5000': through(detectSpikes({ window: 5000 })),
    detectDrift: through(detectDrift(moments(losses, { featureAxis: null }))),
    evaluateBatches: (length) => evaluateBatches(new Float32Array(length), () => ({ loss: 1 }), { batchSize: 1 }),
  };

  const rows = [];
  for (const [name, stream] of Object.entries(streams)) {
    // Both sides handle the same number of values, in many short streams or in one long one.
    const times = await race(
      {
        async short() {
          for (let done = 0; done < long; done += short) await finish(stream(short));
        },
        long: () => finish(stream(long)),
      },
      { rounds: 3, warmUps: 1 },
    );
    const nanoseconds = (ms: number) => ((ms * 1e6) / long).toFixed(0);
    rows.push({
      '': name,
      [`ns in ${short}`]: nanoseconds(times.short),
      [`ns in ${long}`]: nanoseconds(times.long),
      growth: ratio(times.long / times.short),
    });
  }
  printTable('The cost of one value, by the length of the stream', rows);
}

/** How much longer each run takes than `bare`: the median over many short rounds. */
async function addedTimes(bare: () => unknown, others: Record<string, () => unknown>) {
  const names = ['the same again (noise)', ...Object.keys(others)];
  const runs = [bare, bare, ...Object.values(others)];
  const ratios = runs.map((): number[] => []);
  // Each round has another order, so that no run always inherits the same one's garbage.
  const orders = batches(Int32Array.from(runs.keys()), { epochs: 85, shuffle: true, seed: 1 });
  for (const [round, order] of [...orders].entries()) {
    const times: number[] = [];
    for (const place of order.data) {
      const started = performance.now();
      await runs[place]();
      // V8 leaves some garbage collection for the next turn, which a bare loop would pass on to the run after it.
      await setImmediate();
      times[place] = performance.now() - started;
    }
    const isWarm = round >= 5;
    if (isWarm) times.forEach((time, place) => ratios[place].push(time / times[0]));
  }
  return names.map((name, place) => ({
    '': name,
    'time added': `${(100 * (median(ratios[place + 1]) - 1)).toFixed(1)} %`,
  }));
}

async function costOfWatching() {
  const training = rawMeasurements(loadPenguins().training);
  const show = (loss$: Observable<number>) =>
    finish(
      loss$.pipe(
        windowedMean(20),
        throttleLatest(50),
        map((loss) => loss.toFixed(4)),
      ),
    );

  const classifier = new Classifier(MEASUREMENTS.length);
  const schedule = batches(training, { batchSize: 32, epochs: 25, shuffle: true, seed: 1, dtype: 'float32' });
  function loop() {
    for (const batch of schedule) classifier.train(batch);
  }
  const watchedLoop = () => show(fromLoop(schedule, (batch) => classifier.train(batch)));

  const hidden = tf.layers.dense({ inputShape: [MEASUREMENTS.length], units: 16, activation: 'tanh' });
  const model = tf.sequential({ layers: [hidden, tf.layers.dense({ units: SPECIES.length, activation: 'softmax' })] });
  model.compile({ optimizer: tf.train.sgd(0.05), loss: 'categoricalCrossentropy' });
  const [xs, ys, args] = [
    tf.tensor(Float32Array.from(training.xs.data), training.xs.shape),
    tf.tensor(training.ys),
    { batchSize: 32, epochs: 10 },
  ];
  const fit = () => model.fit(xs, ys, args);
  const watchedFit = () => show(fromFit(model, xs, ys, args).pipe(map(({ metrics }) => metrics.loss)));

  const fitWithCallback = () => model.fit(xs, ys, { ...args, callbacks: { onBatchEnd() {} } });

  // Timing only the gaps between steps would mislead: V8 moves the model's garbage collections into them.
  printTable(
    "Watching the demo's training, against a bare for…of",
    await addedTimes(loop, { 'fromLoop, windowedMean and throttleLatest': watchedLoop }),
  );
  printTable(
    'Watching model.fit of the same network, against one with no callback',
    await addedTimes(fit, {
      'a callback that does nothing': fitWithCallback,
      'fromFit, windowedMean and throttleLatest': watchedFit,
    }),
  );
}

async function peakMemory() {
  const width = 64;
  const weights = tf.variable(tf.ones([width, width]));
  const heldBytes = () => {
    // Array buffers are freed in the background; the second collection waits for the first one's.
    gc!();
    gc!();
    return process.memoryUsage().arrayBuffers;
  };
  const megabytes = (bytes: number) => (bytes / 2 ** 20).toFixed(2);

  const rows = [];
  for (const [rowCount, batchSize] of [
    [2048, 256],
    [16_384, 256],
    [16_384, 2048],
    [16_384, 16_384],
  ]) {
    const data = { data: new Float32Array(rowCount * width).fill(0.5), shape: [rowCount, width] };
    const [tensorBytes, before] = [tf.memory().numBytes, heldBytes()];
    let held = 0;
    const pass$ = evaluateBatches(
      data,
      (batch) => {
        held = Math.max(held, heldBytes() - before);
        return tf.tidy(() => {
          const { value, grads } = tf.variableGrads(
            () => tf.tensor(batch.data, batch.shape).matMul(weights).square().mean(),
            [weights],
          );
          return { loss: value, gradients: grads };
        });
      },
      { batchSize, dispose: true },
    );
    const { peakBytes } = await tf.profile(async () => (await lastValueFrom(pass$)).loss);
    rows.push({
      rows: rowCount,
      batchSize,
      'peak of tensors, MB': megabytes(peakBytes - tensorBytes),
      'held between batches, MB': megabytes(held),
    });
  }
  printTable('The memory of evaluateBatches, beside the data', rows);
}

await costOfOneValue();
await costOfWatching();
await peakMemory();
