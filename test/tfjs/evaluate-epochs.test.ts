// The early stopping of docs/evaluation.md, run as the page has it, with TF.js watched from outside.
import * as tf from '@tensorflow/tfjs';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transformSync } from 'esbuild';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

tf.env().set('IS_TEST', true); // Silences the advice to install tfjs-node.

async function runRecipe() {
  const [, recipe] = /^## Early stopping.*?`{3}ts\n(.*?)`{3}/ms.exec(readFileSync('docs/evaluation.md', 'utf8'))!;
  const code = `${recipe.replace(/^console\.log.*/gm, '')}\nexport { model, training, validation, bestIndex };`;
  const file = resolve('build/recipes/early-stopping.js');
  mkdirSync('build/recipes', { recursive: true });
  writeFileSync(file, transformSync(code, { loader: 'ts' }).code);
  return import(pathToFileURL(file).href);
}

test('each epoch is evaluated before the next trains, the best weights come back, and no tensor leaks', async () => {
  const { fit, predict } = tf.Sequential.prototype;
  const events: string[] = [];
  const weightsByEpoch: unknown[] = [];
  const weightsOf = (model: tf.LayersModel) => model.getWeights().map((weight) => weight.arraySync());
  let fitting: Promise<unknown> | undefined;
  tf.Sequential.prototype.fit = function (x, y, args: any) {
    const spy = {
      onEpochBegin: () => void events.push('train'),
      onEpochEnd: () => void weightsByEpoch.push(weightsOf(this)),
    };
    return (fitting = fit.call(this, x, y, { ...args, callbacks: [spy, ...args.callbacks] }));
  };
  tf.Sequential.prototype.predict = function (x) {
    events.push('evaluate');
    return predict.call(this, x);
  };

  const before = tf.memory().numTensors;
  const { model, training, validation, bestIndex } = await runRecipe().finally(() =>
    Object.assign(tf.Sequential.prototype, { fit, predict }),
  );
  await fitting;

  const patience = 3;
  assert.equal(events, Array.from({ length: bestIndex + 1 + patience }, () => ['train', 'evaluate']).flat());
  assert.equal(weightsOf(model), weightsByEpoch[bestIndex]);
  assert.not.equal(weightsOf(model), weightsByEpoch.at(-1));
  tf.dispose([training, validation]);
  model.optimizer.dispose();
  model.dispose();
  assert.is(tf.memory().numTensors, before);
});

test.run();
