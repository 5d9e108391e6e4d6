import * as tf from '@tensorflow/tfjs';
import { setTimeout } from 'node:timers/promises';
import { concatMap, filter, lastValueFrom, map, of, take } from 'rxjs';
import { earlyStopping, fromLoop } from 'rxjs-metrics';
import { fromFit, keepBest } from 'rxjs-metrics/tfjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { assertFails, assertThrows, collect } from '../support/assertions.js';

tf.enableProdMode(); // Silences the advice to install tfjs-node.
const [xs, ys] = [tf.tensor([[1]]), tf.tensor([[8]])];

/** Its weight goes 4, 6, 7, 7.5, …, and the best is 6. */
function newModel() {
  const layer = tf.layers.dense({ units: 1, inputShape: [1], kernelInitializer: 'zeros', useBias: false });
  const model = tf.sequential({ layers: [layer] });
  model.compile({ optimizer: tf.train.sgd(0.25), loss: 'meanSquaredError' });
  return model;
}

const weightOf = (model: tf.LayersModel) => model.getWeights()[0].dataSync()[0];
const errorOf = (model: tf.LayersModel) => Math.abs(weightOf(model) - 6);
const epochsOf = (model: tf.LayersModel) =>
  fromFit(model, xs, ys, { epochs: 50 }).pipe(filter(({ phase }) => phase === 'epoch'));

async function evaluate(model: tf.LayersModel) {
  await setTimeout(2);
  return { val_error: errorOf(model) };
}

test('evaluate is awaited after each epoch, and its numbers and scalars join the entry', async () => {
  const more = async (model: tf.LayersModel) => ({ ...(await evaluate(model)), one: tf.scalar(1), note: 'text' });
  const entries = await collect(fromFit(newModel(), xs, ys, { epochs: 2, evaluate: more }));
  assert.equal(
    entries.map(({ metrics }) => metrics),
    [{ loss: 64 }, { loss: 64, val_error: 2, one: 1 }, { loss: 16 }, { loss: 16, val_error: 0, one: 1 }],
  );
});

test('evaluate may skip an epoch, and what cannot join the entry is refused', async () => {
  const giving = (result: any) => fromFit(newModel(), xs, ys, { evaluate: () => result });
  assert.equal((await lastValueFrom(giving(undefined))).metrics, { loss: 64 });
  await assertFails(giving(0.9), 'TypeError', 'evaluate', '{f1: 0.9}');
  await assertFails(giving(of({ f1: 1 })), 'TypeError', 'lastValueFrom');
  await assertFails(giving({ loss: 1 }), 'TypeError', '"loss"', 'rename');
  await assertFails(fromFit(newModel(), xs, ys, { evaluate: () => Promise.reject(new RangeError()) }), 'RangeError');
  assertThrows(() => fromFit(newModel(), xs, ys, { evaluate: 1 as any }), 'TypeError', 'evaluate', 'a function');
});

for (const [ending, epochs] of [
  ['patience runs out', 50],
  ['the epochs run out', 3],
] as const) {
  test(`when ${ending}, it completes with the best weights back, training over and no tensor left`, async () => {
    const model = newModel();
    const before = tf.memory().numTensors;
    const log$ = fromFit(model, xs, ys, { epochs, evaluate });
    const states = await collect(log$.pipe(earlyStopping({ select: 'val_error', patience: 2 }), keepBest(model)));
    assert.equal(
      states.map(({ value }) => value),
      [2, 0, 1, 1.5].slice(0, epochs),
    );
    assert.equal([weightOf(model), (model as any).model.isTraining, tf.memory().numTensors], [6, false, before]);
  });
}

test('the moving statistics of batch normalization come back too', async () => {
  const model = tf.sequential({ layers: [tf.layers.batchNormalization({ inputShape: [1], momentum: 0.5 })] });
  model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
  const movingMean = () => model.getWeights()[2].dataSync()[0];
  const log$ = fromFit(model, ys, xs, { epochs: 9, evaluate: () => ({ error: Math.abs(movingMean() - 6) }) });
  await lastValueFrom(log$.pipe(earlyStopping({ select: 'error', patience: 2 }), keepBest(model)));
  assert.is(movingMean(), 6);
});

test('an evaluation that is synchronous, or in the step of a loop, is in time', async () => {
  const model = newModel();
  await lastValueFrom(
    epochsOf(model).pipe(
      map(() => errorOf(model)),
      earlyStopping({ patience: 2 }),
      keepBest(model),
    ),
  );
  assert.is(weightOf(model), 6);

  const looped = newModel();
  const errors$ = fromLoop(Array(50).keys(), () => looped.fit(xs, ys).then(() => evaluate(looped)));
  await lastValueFrom(errors$.pipe(earlyStopping({ select: 'val_error', patience: 2 }), keepBest(looped)));
  assert.is(weightOf(looped), 6);
});

test('a state that comes after the model has trained on is an error that offers evaluate', async () => {
  const sources = [epochsOf, (model: tf.LayersModel) => fromLoop(Array(50).keys(), () => model.fit(xs, ys))];
  for (const sourceOf of sources) {
    const model = newModel();
    const late$ = sourceOf(model).pipe(
      concatMap(() => setTimeout(30, errorOf(model))),
      earlyStopping({ patience: 2 }),
      keepBest(model),
    );
    await assertFails(late$, 'TypeError', 'keepBest', 'evaluate');
  }
});

test('an unsubscription frees the copy and leaves the weights as they are', async () => {
  await setTimeout(50);
  const model = newModel();
  const before = tf.memory().numTensors;
  const log$ = fromFit(model, xs, ys, { epochs: 50, evaluate });
  await collect(log$.pipe(earlyStopping({ select: 'val_error', patience: 9 }), keepBest(model), take(3)));
  await collect(log$);
  assert.equal([weightOf(model), tf.memory().numTensors], [7, before]);
});

test('it needs a model, and the states of earlyStopping', async () => {
  assertThrows(() => keepBest({} as any), 'TypeError', 'keepBest', 'LayersModel');
  await assertFails(of(1 as any).pipe(keepBest(newModel())), 'TypeError', 'after earlyStopping');
});

test.run();
