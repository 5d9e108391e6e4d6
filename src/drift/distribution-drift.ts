import {
  distributionStatistic,
  finitePart,
  intervalsOf,
  ksDistance,
  ksPValue,
  quantileStatistic,
  sharesPValue,
  sumOf,
  type Intervals,
  type Ranked,
} from '../statistics/index.js';
import {
  Engine,
  flatFigure,
  shapeOfFigure,
  type Aggregate,
  type Layout,
  type Settings,
  type Statistic,
  type Summary,
  type SummaryWindow,
} from '../core/engine/index.js';
import { sizeOf, toOutput, type Batch, type FeatureAxis } from '../core/tensor/index.js';
import { withSides } from './drift-sides.js';
import { axesFor, matching, type DistributionDrift } from './drift.js';

/** When a change counts: it must be both significant and large. */
export interface DriftLimits {
  readonly alpha: number;
  readonly minDistance: number;
  /** Whether a result is due each time a bucket of the window closes. */
  readonly byBucket: boolean;
}

/** One feature of one side. */
interface Sample {
  readonly finite: Intervals;
  readonly size: number;
  /** A sketch does not keep it, so there it is 0 on both sides. */
  readonly nonFinite: number;
}

function samplesOf(snapshot: Ranked): Sample[] {
  const intervalsFor = intervalsOf(snapshot);
  const nonFinite = snapshot.kind === 'distribution' ? flatFigure(snapshot.nonFinite) : undefined;
  return Array.from({ length: sizeOf(shapeOfFigure(snapshot.counts)) }, (_, feature) => {
    const finite = finitePart(intervalsFor(feature));
    return { finite, size: sumOf(finite.weights), nonFinite: nonFinite?.[feature] ?? 0 };
  });
}

const missingShare = ({ size, nonFinite }: Sample): number => nonFinite / (size + nonFinite);

/** Watches the distribution of a window against a reference. */
export class DistributionWatch {
  readonly engine: Engine<Summary, Batch, DistributionDrift, SummaryWindow<Summary, Batch>>;
  private readonly statistic: Statistic<Summary, Ranked>;
  private readonly layout: Layout;
  private readonly before: Sample[];

  constructor(
    private readonly reference: Ranked,
    private readonly limits: DriftLimits,
    settings: Settings,
  ) {
    const shape = shapeOfFigure(reference.counts);
    const featureAxis = axesFor(reference, shape, settings.featureAxis as FeatureAxis | undefined);
    const statistic = (
      reference.kind === 'distribution'
        ? distributionStatistic(reference.maxBins, false)
        : quantileStatistic(reference, false)
    ) as Statistic<Summary, Ranked>;
    this.engine = new Engine(
      matching(statistic, shape, featureAxis),
      { ...settings, featureAxis, featureNames: reference.featureNames },
      this,
    );
    this.statistic = statistic;
    this.layout = { shape, featureAxis };
    this.before = samplesOf(reference);
  }

  isDue({ retention }: Aggregate<SummaryWindow<Summary, Batch>>): boolean {
    return this.limits.byBucket && retention.hasClosedBucket;
  }

  present({ retention }: Aggregate<SummaryWindow<Summary, Batch>>): DistributionDrift {
    const { statistic, layout, before } = this;
    const { alpha, minDistance } = this.limits;
    const present = statistic.snapshot(retention.total ?? statistic.empty(before.length), layout);
    const after = samplesOf(present);
    // `alpha` is shared out over all the tests that are made (Bonferroni).
    const shareTests = before.filter(({ nonFinite }, feature) => nonFinite + after[feature].nonFinite > 0).length;
    const level = alpha / (before.length + shareTests);

    const scores = new Float64Array(before.length).fill(NaN);
    const pValues = scores.slice();
    const features: number[] = [];
    before.forEach((old, feature) => {
      const now = after[feature];
      if (old.size > 0 && now.size > 0) {
        scores[feature] = ksDistance(old.finite, now.finite);
        pValues[feature] = ksPValue(scores[feature], [old.size, now.size], 1e4);
      }
      const hasMoved = scores[feature] >= minDistance && pValues[feature] < level;
      const hasGaps =
        Math.abs(missingShare(now) - missingShare(old)) >= minDistance &&
        sharesPValue([old.nonFinite, old.size], [now.nonFinite, now.size]) < level;
      if (hasMoved || hasGaps) features.push(feature);
    });
    const drift = {
      drifted: features.length > 0,
      features,
      names: features.map((feature) => this.reference.featureNames?.[feature] ?? String(feature)),
      scores: toOutput(scores, layout.shape),
      pValues: toOutput(pValues, layout.shape),
    };
    return withSides(drift, { reference: this.reference, present });
  }
}
