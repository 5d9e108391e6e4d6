import * as tf from '@tensorflow/tfjs';
import { firstValueFrom, Subject, switchMap, take, takeUntil, timer } from 'rxjs';
import { earlyStopping, scanMoments } from 'rxjs-metrics';
import { fromFit, fromFitDataset } from 'rxjs-metrics/tfjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertClose, assertFails, assertThrows, collect } from '../support/assertions.js';

tf.env().set('IS_TEST', true); // Silences the advice to install tfjs-node.
const rows = [1, 2, 3, 4, 5].map((x) => ({ xs: [x], ys: [2 * x] }));
const xs = tf.tensor(rows.map((row) => row.xs));
const ys = tf.tensor(rows.map((row) => row.ys));

function newModel(learningRate = 0.01, loss: any = 'meanSquaredError') {
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1], kernelInitializer: 'zeros' })] });
  model.compile({ optimizer: tf.train.sgd(learningRate), loss, metrics: ['mae'] });
  return model;
}

class CountBatches extends tf.Callback {
  count = 0;
  override async onBatchEnd() {
    this.count++;
  }
}

const dataset = tf.data.array(rows).batch(2);
const sources = {
  fromFit: {
    watch: (model: tf.LayersModel, args: any) => fromFit(model, xs, ys, { batchSize: 2, shuffle: false, ...args }),
    plain: (model: tf.LayersModel, args: any) => model.fit(xs, ys, { batchSize: 2, shuffle: false, ...args }),
  },
  fromFitDataset: {
    watch: (model: tf.LayersModel, args: any) => fromFitDataset(model, dataset, args),
    plain: (model: tf.LayersModel, args: any) => model.fitDataset(dataset, args),
  },
};

for (const [name, { watch, plain }] of Object.entries(sources)) {
  test(`${name} emits each batch and epoch, with the values of an unwatched run`, async () => {
    const args = { epochs: 2, validationData: [xs, ys] };
    const { history } = await plain(newModel(), args);
    for (const callbacks of [undefined, new CountBatches()]) {
      const began = Date.now();
      const entries = await collect(watch(newModel(), { ...args, callbacks }));
      assert.equal(
        entries.map(({ phase, epoch, step, size }) => `${phase} ${epoch} ${step} ${size}`).join(', '),
        'batch 0 0 2, batch 0 1 2, batch 0 2 1, epoch 0 2 5, batch 1 3 2, batch 1 4 2, batch 1 5 1, epoch 1 5 5',
      );
      assert.equal(entries[0].metrics, { loss: 10, mae: 3 });
      assert.ok(entries.every(({ time }) => time! >= began && time! <= Date.now()));
      for (const key of ['loss', 'mae', 'val_loss', 'val_mae']) {
        assertClose([entries[3].metrics[key], entries[7].metrics[key]], history[key], 1e-6);
      }
    }
  });

  test(`${name} keeps every form of the user's callbacks working`, async () => {
    let count = 0;
    const object = { onBatchEnd: () => void count++ };
    const instance = new CountBatches();
    for (const callbacks of [object, [object, object], instance, [instance], []]) {
      const args = Object.freeze({ epochs: 1, callbacks });
      assert.is((await collect(watch(newModel(), args))).length, 4);
    }
    assert.equal([count, instance.count], [9, 6]);

    const callbacks = tf.callbacks.earlyStopping({ monitor: 'loss' });
    assert.is((await collect(watch(newModel(0), { epochs: 50, callbacks }))).at(-1)!.epoch, 1);
  });

  test(`unsubscribing from ${name} trains no further batch and leaks no tensor`, async () => {
    for (const [taken, trained] of [
      [1, 1],
      [3, 3],
      [4, 3],
      [5, 4],
    ]) {
      let count = 0;
      const instance = new CountBatches();
      for (const callbacks of [{ onBatchEnd: () => void count++ }, instance]) {
        const model = newModel();
        const before = tf.memory().numTensors;
        const log$ = watch(model, { epochs: 1000, validationData: [xs, ys], callbacks });
        await collect(log$.pipe(take(taken)));
        assert.equal(await collect(log$), []);
        assert.is(tf.memory().numTensors, before);
      }
      assert.equal([count, instance.count], [trained, trained]);
    }
  });

  test(`two subscribers to ${name} cause one run`, async () => {
    const callbacks = new CountBatches();
    const log$ = watch(newModel(), { epochs: 2, callbacks });
    const [all, some] = await Promise.all([collect(log$), collect(log$.pipe(take(2)))]);
    assert.equal([all.length, some, callbacks.count], [8, all.slice(0, 2), 6]);
  });

  test(`a timer fires during ${name}, even with callbacks for which TF.js never yields`, async () => {
    const log$ = watch(newModel(), { epochs: 1e9, callbacks: new CountBatches() });
    await collect(
      log$.pipe(
        takeUntil(
          log$.pipe(
            take(1),
            switchMap(() => timer(1)),
          ),
        ),
      ),
    );
    assert.equal(await collect(log$), []);
  });

  test(`an error in the model or a callback reaches the error channel of ${name}`, async () => {
    const fail = () => {
      throw new SyntaxError('mine');
    };
    await assertFails(watch(newModel(0.01, fail), { epochs: 1 }), 'SyntaxError', /^mine$/);
    await assertFails(watch(newModel(), { epochs: 1, callbacks: { onEpochEnd: fail } }), 'SyntaxError', /^mine$/);
    await assertFails(watch(tf.sequential(), { epochs: 1 }), 'Error', 'compiled');
  });

  test(`a new run of ${name} waits for a stopped one to let go of the model`, async () => {
    const model = newModel();
    const release = new Subject<void>();
    const slowEnd = { onTrainEnd: () => firstValueFrom(release) };
    await firstValueFrom(watch(model, { epochs: 9, callbacks: slowEnd }));
    const second = collect(watch(model, { epochs: 1 }));
    while (!release.observed) await firstValueFrom(timer(1));
    await firstValueFrom(timer(5));
    release.next();
    assert.is((await second).length, 4);
  });

  test(`${name} on a busy model fails and leaves the other run alone`, async () => {
    const model = newModel();
    const release = new Subject<void>();
    const first = collect(watch(model, { epochs: 2, callbacks: { onTrainBegin: () => firstValueFrom(release) } }));
    while (!release.observed) await firstValueFrom(timer(1));
    await assertFails(watch(model, { epochs: 1 }), 'Error', 'another fit()');
    release.next();
    assert.is((await first).length, 8);
  });

  test(`earlyStopping ends ${name} after the epoch that uses up its patience`, async () => {
    const callbacks = new CountBatches();
    const log$ = watch(newModel(0), { epochs: 50, validationData: [xs, ys], callbacks });
    await collect(log$.pipe(earlyStopping({ patience: 2, select: (entry) => entry.metrics.val_loss })));
    await collect(log$);
    assert.is(callbacks.count, 9);
  });

  test(`earlyStopping judges the loss of epochs, and ends ${name} for another subscriber too`, async () => {
    const log$ = watch(newModel(0), { epochs: 50 });
    const judged$ = log$.pipe(earlyStopping({ patience: 2, select: (entry) => entry.metrics.loss }));
    const [entries, states] = await Promise.all([collect(log$), collect(judged$)]);
    assert.is(entries.length, 3 * 4);
    // The weights stay 0, so an epoch's loss is the mean of 2², 4², … 10².
    assertClose(
      states.map(({ value }) => value),
      [44, 44, 44],
      1e-6,
    );
  });

  test(`stop() completes ${name} within a batch, once the model is free to train again`, async () => {
    const [model, callbacks] = [newModel(), new CountBatches()];
    const log$ = watch(model, { epochs: 50, callbacks });
    log$.subscribe(({ step }) => step === 1 && log$.stop());
    assert.equal([(await collect(log$)).length, callbacks.count], [2, 2]);
    assert.is((await plain(model, { epochs: 2 })).epoch.length, 2);
  });
}

test('a statistic of the loss takes the batches, and not the epochs too', async () => {
  const log$ = fromFit(newModel(), xs, ys, { epochs: 2, batchSize: 3 });
  const snapshots = await collect(log$.pipe(scanMoments({ select: (entry) => entry.metrics.loss })));
  assert.is(snapshots.at(-1)!.count, 4);
});

test('bad arguments throw at the call', () => {
  assertThrows(() => fromFit({} as any, xs, ys), 'TypeError', 'fromFit', 'LayersModel');
  assertThrows(() => fromFit(newModel(), xs, ys, 5 as any), 'TypeError', 'args');
  assertThrows(() => fromFitDataset(newModel(), dataset, undefined as any), 'TypeError', 'fromFitDataset', 'args');
});

test('a tensor of another kind is refused at the call, with how to convert it', () => {
  const [model, own] = [tf.sequential(), tf.tensor([[1]])];
  const other: any = { data: Float32Array.of(1), shape: [1, 1] };
  assertThrows(() => fromFit(model, other, own), 'TypeError', 'fromFit', 'tf.tensor(x.data, x.shape)');
  assertThrows(() => fromFit(model, { input: own }, [own, other]), 'TypeError', 'expected y');
  assertThrows(() => fromFit(model, [[1]] as any, own), 'TypeError', 'tf.tensor(array)');
  own.dispose();
});

test.run();
