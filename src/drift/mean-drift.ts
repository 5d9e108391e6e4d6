import { Row } from '../core/kernels/index.js';
import { fitStandard, isConstant, type Fit } from '../scaling/index.js';
import { Engine, flatFigure, type Aggregate, type Settings, type SummaryWindow } from '../core/engine/index.js';
import { momentStatistic, type Moments, type MomentSummary } from '../statistics/index.js';
import { toOutput, type Batch, type FeatureAxis } from '../core/tensor/index.js';
import { distanceFromMean } from './distance-from-mean.js';
import { withSides } from './drift-sides.js';
import { axesFor, matching, type Drift } from './drift.js';

/** What stands for the std of a constant, as a share of it. A trip through float32 moves it by a sixteenth of that. */
const SPREAD_OF_CONSTANT = 2 ** -20;

/** Watches the mean of a window against a reference of moments. */
export class MeanWatch {
  readonly engine: Engine<MomentSummary, Batch, Drift, SummaryWindow<MomentSummary, Batch>>;
  private readonly fit: Fit;
  /** The highest score of each feature that is no drift. */
  private readonly limits: Float64Array;

  constructor(
    private readonly reference: Moments,
    threshold: number,
    settings: Settings,
  ) {
    const fit = fitStandard(reference, {});
    const featureAxis = axesFor(reference, fit.shape, settings.featureAxis as FeatureAxis | undefined);
    this.engine = new Engine(matching(momentStatistic(), fit.shape, featureAxis), { ...settings, featureAxis }, this);
    this.fit = fit;
    // A constant's score is a plain distance, so the threshold alone would make its verdict depend on the unit.
    this.limits = flatFigure(reference.std).map((std, feature) => {
      const mean = fit.center[feature];
      if (!isConstant(mean, std) || threshold === Infinity) return threshold;
      return threshold * Math.min(1, SPREAD_OF_CONSTANT * Math.abs(mean));
    });
  }

  present({ retention }: Aggregate<SummaryWindow<MomentSummary, Batch>>): Drift {
    const { center, spread, shape } = this.fit;
    const { exact, featureNames, inputScale = 1 } = this.reference;
    const lowStart = (Row.MeanLow - Row.WeightLow) * center.length;
    const table = retention.total?.table;

    const scores = new Float64Array(center.length).fill(NaN);
    const features: number[] = [];
    for (let feature = 0; feature < scores.length; feature++) {
      // The table's first row is each feature's weight.
      if (table && table[feature] > 0) {
        const distance = distanceFromMean(
          table,
          scores.length,
          feature,
          center[feature] / inputScale,
          exact[lowStart + feature],
        );
        scores[feature] = (distance * inputScale) / spread[feature];
      }
      if (retention.isFull && !(scores[feature] <= this.limits[feature])) features.push(feature);
    }
    const meanOf = (feature: number): number =>
      table && table[feature] > 0 ? table[Row.Mean * scores.length + feature] : NaN;
    const names = featureNames && { names: features.map((feature) => featureNames[feature]) };
    const drift = { drifted: features.length > 0, features, ...names, scores: toOutput(scores, shape) };
    return withSides(drift, { reference: this.reference, presentMeans: scores.map((_, feature) => meanOf(feature)) });
  }
}
