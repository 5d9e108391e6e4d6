import type { TrainingRun } from '../../operators/plumbing/shared-run.js';
import { within } from '../core/checks/index.js';
import { checkFit, watchFit, type FitEntry, type FitOptions } from './watch-fit.js';

/** What {@link fromFitDataset} needs of a TF.js `LayersModel`. */
export interface FitDatasetModel {
  stopTraining: boolean;
  fitDataset(dataset: never, args: never): Promise<unknown>;
}

/**
 * Runs `model.fitDataset(dataset, args)`. Entries, options, sharing, stopping and callbacks are those of `fromFit`.
 *
 * @example
 * ```ts
 * import * as tf from '@tensorflow/tfjs';
 * import { fromFitDataset } from 'rxjs-metrics/tfjs';
 *
 * const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [1] })] });
 * model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
 * const dataset = tf.data.array([1, 2, 3].map((x) => ({ xs: [x], ys: [2 * x] }))).batch(2);
 *
 * const log$ = fromFitDataset(model, dataset, { epochs: 1 });
 * log$.subscribe(({ phase, step, size }) => console.log(phase, step, size)); // → batch 0 2, batch 1 1, epoch 1 3
 * ```
 */
export function fromFitDataset<Model extends FitDatasetModel>(
  model: Model,
  dataset: Parameters<Model['fitDataset']>[0],
  args: Parameters<Model['fitDataset']>[1] & FitOptions<Model>,
): TrainingRun<FitEntry> {
  within('fromFitDataset', () => checkFit(model, 'fitDataset', args));
  return watchFit(model, args, (watched) => model.fitDataset(dataset, watched));
}
