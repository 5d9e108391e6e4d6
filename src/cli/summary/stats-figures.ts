// What `summary` tells of each kind of snapshot.
import { inspect } from 'node:util';
import { mapFields } from '../../core/checks/index.js';
import {
  byKind,
  correlation,
  quantile,
  REGRESSION_FIGURES,
  type Classification,
  type Regression,
  type AnySnapshot,
  type ByKind,
  type Covariance,
  type CustomSnapshot,
  type Histogram,
  type Moments,
  type Distribution,
  type Ranked,
} from '../../statistics/index.js';
import { flatFigure, shapeOfFigure } from '../../core/engine/index.js';
import { sizeOf, toOutput, type Figure } from '../../core/tensor/index.js';
import { classReport } from './class-report.js';
import { numberText, sparkline, type TableRow } from './text-table.js';

const MOST_BARS = 40;

/** From a feature's flat index to its row of the table. */
type Rows = (feature: number) => TableRow;

interface Report {
  /** Of the features, each of which has a row. */
  readonly shape: readonly number[];
  readonly rowOf: Rows;
  /** A kind that has no features gives whole tables instead. */
  readonly tables?: readonly TableRow[][];
  /** What `--json` prints. Its figures may be ndarrays. */
  readonly figures: Readonly<Record<string, unknown>>;
}

const REPORTS: ByKind<Report> = {
  moments: reportMoments,
  quantiles: reportQuantiles,
  histogram: reportHistogram,
  covariance: reportCovariance,
  distribution: reportDistribution,
  classification: reportClassification,
  regression: reportRegression,
  custom: reportCustom,
};

export const reportOf = (snapshot: AnySnapshot): Report => byKind(REPORTS, snapshot);

/** A feature's name, or else its index on each axis. */
export function featureText({ featureNames }: AnySnapshot, shape: readonly number[], feature: number): string {
  const indexOn = (length: number, axis: number): number =>
    Math.floor(feature / sizeOf(shape.slice(axis + 1))) % length;
  return featureNames?.[feature] ?? shape.map(indexOn).join(',');
}

function byFeature(counts: Figure, others: Record<string, Figure>): Report {
  return {
    shape: shapeOfFigure(counts),
    rowOf: columnsOf({ count: counts, ...others }),
    figures: { counts, ...others },
  };
}

function reportMoments({ counts, mean, std, min, max, skewness, kurtosis }: Moments): Report {
  const higher = skewness !== undefined && kurtosis !== undefined && { skewness, kurtosis };
  return byFeature(counts, { mean, std, min, max, ...higher });
}

function reportQuantiles(snapshot: Ranked, more?: Record<string, Figure>): Report {
  const [p5, p25, p50, p75, p95] = quantile(snapshot, [0.05, 0.25, 0.5, 0.75, 0.95]);
  return byFeature(snapshot.counts, { min: snapshot.min, p5, p25, p50, p75, p95, max: snapshot.max, ...more });
}

function reportDistribution(snapshot: Distribution): Report {
  return reportQuantiles(snapshot, { nonFinite: snapshot.nonFinite });
}

function reportHistogram(snapshot: Histogram): Report {
  const { counts, edges, bins, below, above, nan } = snapshot;
  return {
    shape: shapeOfFigure(counts),
    rowOf: histogramRows(snapshot),
    figures: { counts, edges, bins, below, above, nan },
  };
}

function reportCovariance(snapshot: Covariance): Report {
  const { mean, covariance } = snapshot;
  const shape = shapeOfFigure(mean);
  const matrix = flatFigure(covariance);
  const stds = flatFigure(mean).map((_, feature, { length }) => Math.sqrt(matrix[feature * (length + 1)]));
  const std = toOutput(stds, shape);
  return { shape, rowOf: covarianceRows(snapshot, std), figures: { mean, std, covariance } };
}

function reportRegression(snapshot: Regression): Report {
  return byFeature(snapshot.counts, Object.fromEntries(REGRESSION_FIGURES.map((name) => [name, snapshot[name]])));
}

function reportClassification(snapshot: Classification): Report {
  return { shape: [], rowOf: () => ({}), ...classReport(snapshot) };
}

function reportCustom({ name, value }: CustomSnapshot): Report {
  const text = inspect(value, { breakLength: Infinity, compact: true, maxArrayLength: 8, maxStringLength: 80 });
  return { shape: [], rowOf: () => ({ name, value: text }), figures: { name, value } };
}

function histogramRows({ counts, edges, bins, below, above, nan }: Histogram): Rows {
  const rowOf = columnsOf({ count: counts, below, above, nan });
  const weights = flatFigure(bins);
  const binCount = edges.length - 1;
  const binsInBar = Math.ceil(binCount / MOST_BARS);
  const [from, to] = [edges[0], edges[binCount]].map(numberText);
  return (feature) => {
    const own = weights.subarray(feature * binCount, (feature + 1) * binCount);
    // Means, as the last bar may have fewer bins.
    const bars = Array.from({ length: Math.ceil(binCount / binsInBar) }, (_, bar) => {
      const joined = own.subarray(bar * binsInBar, (bar + 1) * binsInBar);
      return joined.reduce((sum, weight) => sum + weight) / joined.length;
    });
    return { ...rowOf(feature), bins: `${from} ${sparkline(bars, 0)} ${to}` };
  };
}

function covarianceRows(snapshot: Covariance, std: Figure): Rows {
  const { mean } = snapshot;
  const rowOf = columnsOf({ mean, std });
  const features = flatFigure(mean).length;
  const matrix = flatFigure(correlation(snapshot));
  return (feature) => {
    const row = matrix.subarray(feature * features, (feature + 1) * features);
    let strongest = -1;
    row.forEach((value, other) => {
      if (other !== feature && Math.abs(value) > (strongest < 0 ? -1 : Math.abs(row[strongest]))) strongest = other;
    });
    if (strongest < 0) return rowOf(feature);
    return {
      ...rowOf(feature),
      'strongest correlation': row[strongest],
      with: featureText(snapshot, shapeOfFigure(mean), strongest),
    };
  };
}

/** Files from other tools have no count and lack some figures, which are NaN throughout and get no column. */
function columnsOf(figures: Record<string, Figure>): Rows {
  const all = Object.entries(mapFields(figures, flatFigure));
  const known = all.filter(([, values]) => !values.every(Number.isNaN));
  // Where data has diverged, its NaN is the news.
  const columns = Number.isNaN(all[0][1][0]) && known.length > 0 ? known : all;
  return (feature) => Object.fromEntries(columns.map(([name, values]) => [name, values[feature]]));
}
