import type { TrainingRun } from '../../operators/plumbing/shared-run.js';
import { describe, typeError, within } from '../core/checks/index.js';
import { isRecord, isTensor } from '../core/tensor/index.js';
import { checkFit, watchFit, type FitEntry, type FitOptions } from './watch-fit.js';

/** What {@link fromFit} needs of a TF.js `LayersModel`. */
export interface FitModel {
  stopTraining: boolean;
  fit(x: never, y: never, args?: never): Promise<unknown>;
}

/** TF.js takes such a tensor, a scaler's result for one, for a record of inputs, and says that one of them is missing. */
function refuseOtherTensors(name: string, data: unknown): void {
  for (const item of isRecord(data) ? Object.values(data) : [data].flat()) {
    if (!isTensor(item) || 'dataSync' in item) continue;
    throw typeError(
      `expected ${name} to be a tensor of TF.js, got ${describe(item)}; convert it with tf.tensor(${name}.data, ${name}.shape) ` +
        'or, for an array, tf.tensor(array)',
    );
  }
}

/**
 * Runs `model.fit(x, y, args)` and emits a `LogEntry` after each batch (`phase: 'batch'`) and each epoch (`'epoch'`).
 * `step` counts this run's batches from 0, and an epoch's entry repeats that of its last batch. `size` is the number
 * of rows. Your own `args.callbacks` keep working, and run first. No tensor of yours is disposed.
 * Training waits for what a subscriber does synchronously, such as evaluating the model, but not for its promises:
 * give those as `args.evaluate`. With `args.watchLayers`, some entries show the inside of the model, for `diagnose`.
 *
 * The run is shared, as that of `fromLoop` is: it happens at most once, for all subscribers, and starts on a later
 * tick. At `stop()`, which `earlyStopping` calls, or when the last subscriber leaves, training stops within a batch.
 * The stream completes once `fit` has returned, and a later subscriber gets only that end. An error of the model goes
 * to the error channel.
 *
 * @example
 * ```ts
 * import * as tf from '@tensorflow/tfjs';
 * import { fromFit } from 'rxjs-metrics/tfjs';
 *
 * const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
 * model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
 *
 * const log$ = fromFit(model, tf.tensor([[1], [2], [3]]), tf.tensor([[2], [4], [6]]), { batchSize: 2 });
 * log$.subscribe(({ phase, step, size }) => console.log(phase, step, size)); // → batch 0 2, batch 1 1, epoch 1 3
 * ```
 */
export function fromFit<Model extends FitModel>(
  model: Model,
  x: Parameters<Model['fit']>[0],
  y: Parameters<Model['fit']>[1],
  args?: Parameters<Model['fit']>[2] & FitOptions<Model>,
): TrainingRun<FitEntry> {
  within('fromFit', () => {
    checkFit(model, 'fit', args ?? {});
    refuseOtherTensors('x', x);
    refuseOtherTensors('y', y);
  });
  return watchFit(model, args ?? {}, (watched) => model.fit(x, y, watched));
}
