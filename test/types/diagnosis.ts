import * as tf from '@tensorflow/tfjs';
import type { Observable } from 'rxjs';
import {
  diagnose,
  earlyStopping,
  fromLoop,
  summarizeLayers,
  type Finding,
  type Layers,
  type StoppingState,
} from 'rxjs-metrics';
import { fromFit, keepBest } from 'rxjs-metrics/tfjs';

declare const model: tf.Sequential;
declare const xs: tf.Tensor;

const log$ = fromFit(model, xs, xs, {
  epochs: 3,
  watchLayers: { every: 5 },
  evaluate: async (trained) => ({ layers: trained.layers.length }),
});
export const findings$: Observable<Finding> = log$.pipe(diagnose({ ignore: ['saturated'] }));
export const states$: Observable<StoppingState> = log$.pipe(
  earlyStopping({ select: 'loss', patience: 2 }),
  keepBest(model),
);

export const atOnce: Layers = summarizeLayers({ dense: { weights: [[1, 2]], activations: new Float32Array(2) } });
export const awaited: Layers = await summarizeLayers({ dense: { weights: model.getWeights(), activations: xs } });
// @ts-expect-error A tensor of TF.js may be on a GPU.
export const unawaited: Layers = summarizeLayers({ dense: { activations: xs } });
// @ts-expect-error No such problem.
diagnose({ ignore: ['dead'] });
// @ts-expect-error `keepBest` takes the states of `earlyStopping`.
log$.pipe(keepBest(model));

// A flat record is an entry too.
fromLoop([1], (step) => ({ step, loss: 1 })).pipe(diagnose());
fromLoop([1], (loss) => ({ loss })).pipe(diagnose());
// @ts-expect-error A number does not say that it is a loss.
fromLoop([1], (loss) => loss).pipe(diagnose());
