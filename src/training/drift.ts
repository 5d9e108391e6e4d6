import { describe, rangeError, shapeError, typeError } from '../checks/index.js';
import { Row } from '../kernels/index.js';
import { fitStandard, type Fit } from '../scaling/index.js';
import {
  Engine,
  momentStatistic,
  snapshotsIn,
  type Aggregate,
  type Moments,
  type MomentSummary,
  type Settings,
  type Summarizer,
} from '../statistics/index.js';
import {
  isShapelessEmpty,
  listAxes,
  matchFeatures,
  readTensor,
  shapeText,
  toOutput,
  type Batch,
  type FeatureAxis,
  type Figure,
} from '../tensor/index.js';
import { distanceFromMean } from './distance-from-mean.js';

/** What `detectDrift` emits for each input. */
export interface Drift<Scores = Figure> {
  /** Whether `features` names any. */
  readonly drifted: boolean;
  /** The flat indexes of the scores that are over the threshold or NaN; none until the window is full. */
  readonly features: number[];
  /** How far each feature's mean in the window is from the reference's, in the reference's standard deviations. */
  readonly scores: Scores;
}

/** The checked arguments of `detectDrift`. */
export interface DriftRule {
  readonly reference: Fit;
  readonly referenceLow: Float64Array;
  readonly featureAxis: readonly number[];
  readonly threshold: number;
  readonly settings: Settings & { readonly window: number };
}

/** Reads the reference, and the axes along which inputs meet it. */
export function readReference(
  stats: unknown,
  axis: FeatureAxis | undefined,
): Omit<DriftRule, 'threshold' | 'settings'> {
  const [[key, snapshot] = ['xs']] = snapshotsIn(stats);
  if (key !== undefined || snapshot === undefined) {
    throw typeError(
      `expected one snapshot, got ${describe(stats)}; pass stats.${key}, and select that field of the inputs`,
    );
  }
  const reference = fitStandard(snapshot, {});
  if (snapshot.count === 0)
    throw rangeError('expected a reference with samples, got no samples; gather it from data first');

  const { shape, center } = reference;
  const featureAxis = axis === undefined ? reference.featureAxis : listAxes(axis, shape.length);
  if (featureAxis.length !== shape.length) {
    throw shapeError(
      `expected a featureAxis for each axis of the reference, ${shapeText(shape)}, got ${describe(axis)}`,
    );
  }
  const lowStart = (Row.MeanLow - Row.WeightLow) * center.length;
  const referenceLow = center.map((_, feature) => (snapshot as Moments).exact[lowStart + feature]);
  return { reference, referenceLow, featureAxis };
}

/** Moments of inputs that have the reference's features. */
function matchingMoments({ reference, featureAxis }: DriftRule): Summarizer<MomentSummary> {
  const moments = momentStatistic();
  const { reader } = moments;
  return {
    ...moments,
    addNumber: undefined,
    reader: {
      ...reader,
      checkFirstRecord(record) {
        throw typeError(
          `expected a number or a tensor, got ${describe(record)}; pick one with select, as batch => batch.xs`,
        );
      },
      read(value, weight, mask, context) {
        const view = readTensor(value);
        if (!isShapelessEmpty(view.shape)) matchFeatures(view.shape, featureAxis, reference.shape);
        return reader.read(view, weight, mask, context);
      },
    },
  };
}

/** One run of `detectDrift`. */
export class MeanDrift extends Engine<MomentSummary, Batch, Drift> {
  private inputs = 0;

  constructor(private readonly rule: DriftRule) {
    super(matchingMoments(rule), { ...rule.settings, featureAxis: rule.featureAxis });
  }

  protected present({ retention }: Aggregate<MomentSummary, Batch>): Drift {
    const { reference, referenceLow, threshold, settings } = this.rule;
    const { center, spread, shape } = reference;
    const table = retention.total?.table;
    const isFull = ++this.inputs >= settings.window;

    const scores = new Float64Array(center.length).fill(NaN);
    const features: number[] = [];
    for (let feature = 0; feature < scores.length; feature++) {
      // The table's first row is each feature's weight.
      if (table && table[feature] > 0) {
        scores[feature] =
          distanceFromMean(table, scores.length, feature, center[feature], referenceLow[feature]) / spread[feature];
      }
      if (isFull && !(scores[feature] <= threshold)) features.push(feature);
    }
    return { drifted: features.length > 0, features, scores: toOutput(scores, shape) };
  }
}
