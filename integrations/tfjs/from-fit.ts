import type { Observable } from 'rxjs';
import { within } from '../../src/checks/index.js';
import type { LogEntry } from '../../src/training/index.js';
import { checkFit, watchFit } from './watch-fit.js';

/** What {@link fromFit} needs of a TF.js `LayersModel`. */
export interface FitModel {
  stopTraining: boolean;
  fit(x: never, y: never, args?: never): Promise<unknown>;
}

/**
 * Runs `model.fit(x, y, args)` and emits a `LogEntry` after each batch (`phase: 'batch'`) and each epoch (`'epoch'`).
 * `step` counts this run's batches from 0, and an epoch's entry repeats that of its last batch. `size` is the number
 * of rows. Your own `args.callbacks` keep working, and run first. No tensor of yours is disposed.
 *
 * The run is shared, as that of `fromLoop` is: it happens at most once, for all subscribers, and starts on a later
 * tick. When the last one leaves, training stops within a batch. A subscriber that comes after that gets only the end,
 * once `fit` has returned. An error of the model goes to the error channel.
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
  args?: Parameters<Model['fit']>[2],
): Observable<LogEntry> {
  within('fromFit', () => checkFit(model, 'fit', args ?? {}));
  return watchFit(model, args ?? {}, (watched) => model.fit(x, y, watched));
}
