import { mapFields } from '../../../src/checks/index.js';
import {
  correlation,
  flatFigure,
  quantile,
  shapeOfFigure,
  type Covariance,
  type Histogram,
  type Snapshot,
} from '../../../src/statistics/index.js';
import { toOutput, type Figure } from '../../../src/tensor/index.js';
import { numberText, sparkline } from './text-table.js';

const MOST_BARS = 40;

/** From a feature's flat index to its row of the table. */
type Rows = (feature: number) => Record<string, string | number>;

/** What `summary` tells of a snapshot. The first figure has one value for each feature. */
export function figuresOf(snapshot: Snapshot): Record<string, Figure> {
  switch (snapshot.kind) {
    case 'moments': {
      const { counts, mean, std, min, max, skewness, kurtosis } = snapshot;
      return {
        counts,
        mean,
        std,
        min,
        max,
        ...(skewness !== undefined && kurtosis !== undefined && { skewness, kurtosis }),
      };
    }
    case 'quantiles': {
      const [p5, p25, p50, p75, p95] = quantile(snapshot, [0.05, 0.25, 0.5, 0.75, 0.95]);
      return { counts: snapshot.counts, min: snapshot.min, p5, p25, p50, p75, p95, max: snapshot.max };
    }
    case 'histogram': {
      const { counts, edges, bins, below, above, nan } = snapshot;
      return { counts, edges: toOutput(Float64Array.from(edges), [edges.length]), bins, below, above, nan };
    }
    case 'covariance': {
      const { mean, covariance } = snapshot;
      const matrix = flatFigure(covariance);
      const stds = flatFigure(mean).map((_, feature, { length }) => Math.sqrt(matrix[feature * (length + 1)]));
      return { mean, std: toOutput(stds, shapeOfFigure(mean)), covariance };
    }
  }
}

/** `nameOf` gives the name that a feature has in the table. */
export function rowsOf(snapshot: Snapshot, nameOf: (feature: number) => string): Rows {
  if (snapshot.kind === 'histogram') return histogramRows(snapshot);
  if (snapshot.kind === 'covariance') return covarianceRows(snapshot, nameOf);
  const { counts, ...others } = figuresOf(snapshot);
  return columnsOf({ count: counts, ...others });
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

function covarianceRows(snapshot: Covariance, nameOf: (feature: number) => string): Rows {
  const { mean, std } = figuresOf(snapshot);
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
    return { ...rowOf(feature), 'strongest correlation': row[strongest], with: nameOf(strongest) };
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
