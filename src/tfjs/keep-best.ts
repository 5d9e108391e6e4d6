import { concatWith, defer, finalize, ignoreElements, Observable, tap, type MonoTypeOperatorFunction } from 'rxjs';
import { ReachedRuns } from '../../operators/plumbing/shared-run.js';
import { checkValue, typeError, within, type Rule } from '../core/checks/index.js';
import type { StoppingState } from '../training/index.js';
import { progressOf } from './fit-progress.js';
import type { Tensor, Variable } from './model-layers.js';

const CALL = 'keepBest';

const aModel: Rule = { expected: 'a TF.js LayersModel', hasType: (value) => Array.isArray(Object(value).weights) };

const aState: Rule = {
  expected: 'a state of earlyStopping',
  hasType: (value) => typeof Object(value).improved === 'boolean',
  hint: () => 'put keepBest straight after earlyStopping',
};

/** A copy of every weight, trainable or not. */
class Checkpoint {
  private readonly copies: [Variable, Tensor][];

  constructor(weights: readonly { read(): unknown }[]) {
    // `kept` is all that `tf.keep` sets.
    this.copies = weights
      .map((weight) => weight.read() as Variable)
      .map((variable) => [variable, Object.assign(variable.clone(), { kept: true })]);
  }

  restore(): void {
    for (const [variable, copy] of this.copies) variable.assign(copy);
  }

  dispose(): void {
    for (const [, copy] of this.copies) copy.dispose();
  }
}

/**
 * Follows `earlyStopping`, and passes its states on. It copies the model's weights at each improvement, and completes
 * once training has ended and the best are back. After an error or an unsubscription the model keeps its last weights.
 * The optimizer's state is not restored.
 *
 * @throws The stream fails with a `TypeError` if a state comes after the model has trained on, as behind an
 * asynchronous `concatMap`: the weights that it judged are gone by then.
 *
 * @example
 * ```ts
 * import * as tf from '@tensorflow/tfjs';
 * import { lastValueFrom } from 'rxjs';
 * import { earlyStopping } from 'rxjs-metrics';
 * import { fromFit, keepBest } from 'rxjs-metrics/tfjs';
 *
 * const layer = tf.layers.dense({ units: 1, inputShape: [1], kernelInitializer: 'zeros', useBias: false });
 * const model = tf.sequential({ layers: [layer] });
 * model.compile({ optimizer: tf.train.sgd(0.25), loss: 'meanSquaredError' });
 *
 * // The weight goes 4, 6, 7, 7.5, and validation wants 6.
 * const [xs, ys, validationYs] = [1, 8, 6].map((value) => tf.tensor([[value]]));
 * const log$ = fromFit(model, xs, ys, { epochs: 9, validationData: [xs, validationYs] });
 * await lastValueFrom(log$.pipe(earlyStopping({ select: 'val_loss', patience: 2 }), keepBest(model)));
 * console.log(...model.getWeights()[0].dataSync()); // → 6
 * ```
 */
export function keepBest<State extends Pick<StoppingState, 'improved'>>(model: {
  readonly weights: readonly { read(): unknown }[];
}): MonoTypeOperatorFunction<State> {
  within(CALL, () => checkValue('model', model, aModel));
  const progress = progressOf(model);

  return (source) =>
    defer(() => {
      const runs = new ReachedRuns();
      const batchesBefore = progress.batches;
      let epochsJudged = progress.epochs;
      let best: Checkpoint | undefined;

      function judge(state: State): void {
        within(CALL, () => checkValue('each input', state, aState));
        // A loop of the user's own does not say when it trains, so there any delay is too long.
        const mayBeLate = progress.batches > batchesBefore ? progress.hasTrainedOn(epochsJudged) : !runs.isEmpty;
        if (mayBeLate && !runs.anyEmitting) throw lateState();
        epochsJudged = progress.epochs;
        if (!state.improved) return;
        best?.dispose();
        best = new Checkpoint(model.weights);
      }

      const restored$ = defer(() => Promise.allSettled(progress.runs.values())).pipe(
        tap(() => best?.restore()),
        ignoreElements(),
      );
      return new Observable<State>((subscriber) => runs.watch(() => source.subscribe(subscriber))).pipe(
        tap(judge),
        concatWith(restored$),
        finalize(() => best?.dispose()),
      );
    });
}

const lateState = (): Error =>
  typeError(
    `${CALL}: expected each state while the model has the weights that it judged, got one after training went on; ` +
      'give your evaluation to fromFit as {evaluate: async (model) => metrics}, or await it in the step of fromLoop',
  );
