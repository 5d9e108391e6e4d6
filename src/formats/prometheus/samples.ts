// What Prometheus is told of each kind of snapshot.
import { describe, isObject, typeError } from '../../core/checks/index.js';
import {
  classificationMetrics,
  flatQuantiles,
  REGRESSION_FIGURES,
  type ByKind,
  type Classification,
  type Covariance,
  type CustomSnapshot,
  type Histogram,
  type Ranked,
} from '../../statistics/index.js';
import { flatFigure, shapeOfFigure, type SnapshotBase } from '../../core/engine/index.js';
import { toOutput, type Figure } from '../../core/tensor/index.js';
import { numberText, type Labels, type Sample } from './exposition.js';

const QUANTILES = [0.5, 0.9, 0.95, 0.99];
/** Each class is several series, which a vocabulary would make too many. */
const MOST_CLASSES = 256;

const snakeCase = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function featureLabels(figure: Figure, names: readonly string[] | undefined): (feature: number) => Labels {
  const isNumber = shapeOfFigure(figure).length === 0 && names === undefined;
  return (feature) => (isNumber ? [] : [['feature', names?.[feature] ?? String(feature)]]);
}

/** A gauge for each feature. */
export function gaugesOf(family: string, help: string, figure: Figure, names?: readonly string[]): Sample[] {
  const labelsOf = featureLabels(figure, names);
  return Array.from(flatFigure(figure), (value, feature) => ({
    family,
    type: 'gauge',
    help,
    labels: labelsOf(feature),
    value,
  }));
}

/** The count is `samples`, as Prometheus keeps `_count` for summaries and histograms. */
function gauges({ kind, featureNames }: SnapshotBase, figures: Record<string, Figure | undefined>): Sample[] {
  return Object.entries(figures).flatMap(([name, figure]) =>
    figure === undefined
      ? []
      : gaugesOf(`_${snakeCase(name)}`, `The ${name} of a snapshot of kind ${kind}.`, figure, featureNames),
  );
}

function summaryOf(snapshot: Ranked): Sample[] {
  const { counts, min, max, featureNames } = snapshot;
  const labelsOf = featureLabels(counts, featureNames);
  const quantiles = flatQuantiles(snapshot, QUANTILES);
  const family = { family: '', type: 'summary', help: 'The quantiles of the samples that are kept.' } as const;
  const samples = Array.from(flatFigure(counts)).flatMap((count, feature): Sample[] => [
    ...QUANTILES.map((q, place): Sample => ({
      ...family,
      labels: [...labelsOf(feature), ['quantile', String(q)]],
      value: quantiles[place][feature],
    })),
    { ...family, part: '_count', labels: labelsOf(feature), value: count },
  ]);
  return [
    ...samples,
    ...gauges(snapshot, { min, max, nonFinite: snapshot.kind === 'distribution' ? snapshot.nonFinite : undefined }),
  ];
}

function histogramOf({ counts, below, bins, edges, featureNames }: Histogram): Sample[] {
  const labelsOf = featureLabels(counts, featureNames);
  const [belows, weights] = [below, bins].map(flatFigure);
  const family = { family: '', type: 'histogram', help: 'The weight of the samples below each edge.' } as const;
  return Array.from(flatFigure(counts)).flatMap((count, feature): Sample[] => {
    const bucket = (edge: number, value: number): Sample => ({
      ...family,
      part: '_bucket',
      labels: [...labelsOf(feature), ['le', numberText(edge)]],
      value,
    });
    let cumulative = belows[feature];
    const buckets = edges.flatMap((edge, place) => {
      if (place > 0) cumulative += weights[feature * (edges.length - 1) + place - 1];
      return Number.isFinite(edge) ? [bucket(edge, Math.min(count, cumulative))] : [];
    });
    return [
      ...buckets,
      bucket(Infinity, count),
      { ...family, part: '_count', labels: labelsOf(feature), value: count },
    ];
  });
}

function covarianceOf(snapshot: Covariance): Sample[] {
  const { count, mean, covariance } = snapshot;
  const matrix = flatFigure(covariance);
  const stds = flatFigure(mean).map((_, feature, { length }) => Math.sqrt(matrix[feature * (length + 1)]));
  const shape = shapeOfFigure(mean);
  return gauges(snapshot, {
    samples: toOutput(
      stds.map(() => count),
      shape,
    ),
    mean,
    std: toOutput(stds, shape),
  });
}

function classificationOf(snapshot: Classification): Sample[] {
  const { count, ...overall } = classificationMetrics(snapshot);
  const samples = gauges(snapshot, { samples: count, ...overall });
  if (snapshot.classes > MOST_CLASSES) return samples;
  const { precision, recall, f1 } = classificationMetrics(snapshot, { average: null });
  const byClass = gauges(
    { ...snapshot, featureNames: snapshot.classNames },
    { classPrecision: precision, classRecall: recall, classF1: f1 },
  );
  return [...samples, ...byClass.map((sample): Sample => ({ ...sample, labels: [['class', sample.labels[0][1]]] }))];
}

function customOf({ value }: CustomSnapshot): Sample[] {
  const help = 'The value of a custom statistic.';
  if (value === undefined) return [];
  if (typeof value === 'number') return gaugesOf('', help, value);
  if (isObject(value) && Object.values(value).every((field) => typeof field === 'number')) {
    return Object.entries(value).flatMap(([name, field]) => gaugesOf('', help, field as number, [name]));
  }
  throw typeError(
    `expected a custom value that is a number or a record of numbers, got ${describe(value)}; pass the numbers in it`,
  );
}

export const SAMPLES: ByKind<Sample[]> = {
  moments(snapshot) {
    const { counts, mean, std, min, max, skewness, kurtosis } = snapshot;
    return gauges(snapshot, { samples: counts, mean, std, min, max, skewness, kurtosis });
  },
  quantiles: summaryOf,
  distribution: summaryOf,
  histogram: histogramOf,
  covariance: covarianceOf,
  classification: classificationOf,
  regression: (snapshot) =>
    gauges(snapshot, {
      samples: snapshot.counts,
      ...Object.fromEntries(REGRESSION_FIGURES.map((name) => [name, snapshot[name]])),
    }),
  custom: customOf,
};
