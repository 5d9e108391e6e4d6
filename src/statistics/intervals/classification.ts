// Which interval each metric of a classification gets.
import { checkValue, oneOf, typeError } from '../../core/checks/index.js';
import { flatValues, shapeOfValues, type Interval } from '../../core/engine/index.js';
import type { Classification } from '../classification/index.js';
import { agreementOf, COUNTED_METRICS, defaultAverage, metricsOf, type Average } from '../classification/metrics.js';
import { outcomesOf, type Outcomes } from '../classification/outcomes.js';
import { poolScores, scoresOf } from '../classification/ranking.js';
import { ignoredClass } from '../classification/task.js';
import { sumOf } from '../ranks/index.js';
import { aurocInterval } from './auroc.js';
import { proportionInterval } from './binomial.js';
import { drawnInterval } from './confusion-draws.js';
import type { Estimates } from './estimates.js';

type Counted = keyof typeof COUNTED_METRICS;
type Agreement = keyof ReturnType<typeof agreementOf>;

/** The metrics of a classification that have an interval. */
export type ClassMetric = 'accuracy' | `top${number}` | Agreement | Counted | 'auroc';

const AGREEMENTS = ['balancedAccuracy', 'matthews', 'kappa'] as const;
const AVERAGED = ['precision', 'recall', 'f1', 'iou', 'auroc'] as const;

const isAveraged = (metric: string): metric is Counted | 'auroc' => (AVERAGED as readonly string[]).includes(metric);
const isAgreement = (metric: string): metric is Agreement => (AGREEMENTS as readonly string[]).includes(metric);

/** Those that this snapshot has. */
export function classMetricsWithInterval({ task, topK, curves }: Classification): ClassMetric[] {
  return [
    'accuracy',
    ...(task === 'multilabel' ? [] : AGREEMENTS),
    ...topK.map((k) => `top${k}` as const),
    ...AVERAGED.filter((metric) => metric !== 'auroc' || curves),
  ];
}

export function estimateClassMetric(
  stats: Classification,
  metric: ClassMetric,
  average: Average | null | undefined,
  level: number,
): Estimates {
  checkValue('metric', metric, {
    ...oneOf(...classMetricsWithInterval(stats)),
    hint: () =>
      metric === 'auroc' ? 'it needs scores, and curves: true in scanClassification' : 'no other has an interval',
  });
  if (average !== undefined && !isAveraged(metric)) {
    throw typeError(
      `expected a metric that is averaged over classes, as average is set, got '${metric}'; ` +
        `choose among ${AVERAGED.join(', ')}, or leave average out`,
    );
  }
  const value = metricsOf(stats, average)[metric];
  const values = flatValues(value);
  const bounds = new ClassBounds(stats, level);

  function intervalOf(index: number): Interval {
    if (isAgreement(metric)) return bounds.ofAgreement(metric);
    if (!isAveraged(metric)) return metric === 'accuracy' ? bounds.ofAccuracy() : bounds.ofShare(values[0]);
    const chosen = average === undefined ? defaultAverage(stats) : average;
    if (chosen === null || chosen === 'binary') return bounds.ofPool(metric, [chosen === null ? index : 1]);
    return chosen === 'micro' ? bounds.ofPool(metric) : bounds.ofAverage(metric, chosen === 'weighted');
  }
  return {
    shape: shapeOfValues(value),
    values,
    intervalOf(index) {
      const [low, high] = intervalOf(index);
      const least = metric === 'matthews' || metric === 'kappa' ? -1 : 0;
      return [Math.max(least, Math.min(low, values[index])), Math.min(1, Math.max(high, values[index]))];
    },
  };
}

/** With more samples than this for each class, one that has none is taken not to occur. */
const SAMPLES_TO_SEE_A_RARE_CLASS = 100;

class ClassBounds {
  private readonly outcomes: Outcomes;
  private readonly samplesPerWeight: number;
  /** All but one that is ignored. */
  private readonly classes: number[];
  /** Those that were a target or were predicted. */
  private readonly seen: number[];

  constructor(
    private readonly stats: Classification,
    private readonly level: number,
  ) {
    const { hits, misses, falseAlarms } = (this.outcomes = outcomesOf(stats));
    this.samplesPerWeight = stats.effectiveCount / stats.count;
    this.classes = [...hits.keys()].filter((index) => index !== ignoredClass(stats));
    this.seen = this.classes.filter((index) => hits[index] + misses[index] + falseAlarms[index] > 0);
  }

  ofShare(share: number): Interval {
    return this.proportion(share * this.stats.count, (1 - share) * this.stats.count);
  }

  ofAccuracy(): Interval {
    return this.proportion(this.outcomes.right, this.outcomes.wrong);
  }

  /** Of one class, or of all as one. Each of these metrics is a proportion, or rises with one. */
  ofPool(metric: Counted | 'auroc', classes = this.classes): Interval {
    const { stats, outcomes, samplesPerWeight, level } = this;
    const sharesSamples = classes.length > 1 && stats.task !== 'multilabel';
    if (metric === 'auroc') {
      const pooled = poolScores(classes.map((index) => scoresOf(stats, index)));
      return aurocInterval([pooled], { samplesPerWeight, isWeighted: false, sharesSamples }, level);
    }
    const [hits, falseAlarms, misses] = [outcomes.hits, outcomes.falseAlarms, outcomes.misses].map((weights) =>
      sumOf(classes.map((index) => weights[index])),
    );
    if (metric === 'precision') return this.proportion(hits, falseAlarms);
    if (metric === 'recall') return this.proportion(hits, misses);
    // Where classes share samples, one error is both a miss and a false alarm.
    const errorsInSample = sharesSamples ? 2 : 1;
    const [low, high] = this.proportion(hits, (falseAlarms + misses) / errorsInSample).map((share) =>
      COUNTED_METRICS[metric](share, errorsInSample * (1 - share), 0),
    );
    return [low, high];
  }

  ofAverage(metric: Counted | 'auroc', isWeighted: boolean): Interval {
    const { stats, seen, samplesPerWeight, level } = this;
    if (metric === 'auroc') {
      const scores = seen.map((index) => scoresOf(stats, index));
      const sharesSamples = stats.task !== 'multilabel';
      const interval = aurocInterval(scores, { samplesPerWeight, isWeighted, sharesSamples }, level);
      const withTargets = seen.filter((index) => this.supportOf(index) > 0);
      return isWeighted ? interval : this.withUnseen(interval, withTargets, 0.5);
    }
    if (metric === 'recall' && isWeighted) return this.ofPool(metric);
    const metricOfClass = COUNTED_METRICS[metric];
    const interval = this.drawn(({ hits, falseAlarms, misses }) => {
      let sum = 0;
      let total = 0;
      for (const index of seen) {
        const weight = isWeighted ? hits[index] + misses[index] : 1;
        sum += weight * metricOfClass(hits[index], falseAlarms[index], misses[index]);
        total += weight;
      }
      return total > 0 ? sum / total : 0;
    });
    return isWeighted ? interval : this.withUnseen(interval, seen, 0);
  }

  ofAgreement(metric: Agreement): Interval {
    // With one class alone, nothing tells agreement from chance.
    if (metric !== 'balancedAccuracy' && this.seen.length < 2) return [-1, 1];
    const interval = this.drawn((outcomes) => agreementOf(outcomes)[metric]);
    return metric === 'balancedAccuracy' ? this.withUnseen(interval, this.seen, 0) : interval;
  }

  private proportion(successes: number, failures: number): Interval {
    return proportionInterval(successes * this.samplesPerWeight, failures * this.samplesPerWeight, this.level);
  }

  private drawn(metricOf: (outcomes: Outcomes) => number): Interval {
    const { stats, seen, samplesPerWeight, level } = this;
    return drawnInterval(stats, { metricOf, classes: seen, samplesPerWeight }, level);
  }

  private supportOf(index: number): number {
    return (this.outcomes.hits[index] + this.outcomes.misses[index]) * this.samplesPerWeight;
  }

  /**
   * A macro average leaves out the classes that have not come yet, each of which may score from `worst` to 1. There are
   * about as many as came just once (Burnham and Overton, 1978), and in a small sample there may be one more.
   */
  private withUnseen([low, high]: Interval, counted: readonly number[], worst: number): Interval {
    const { length } = counted;
    const singles = counted.filter((index) => this.supportOf(index) > 0 && this.supportOf(index) < 1.5).length;
    const isSmall = this.stats.effectiveCount < SAMPLES_TO_SEE_A_RARE_CLASS * length;
    const unseen = Math.min(this.classes.length - length, singles + (isSmall ? 1 : 0));
    const share = unseen / (length + unseen);
    return [low - share * Math.max(0, low - worst), high + share * (1 - high)];
  }
}
