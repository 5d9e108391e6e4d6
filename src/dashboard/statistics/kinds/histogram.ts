import type { Histogram } from '../../../statistics/index.js';
import type { LoggedHistogram } from '../../../runs/log-entry.js';
import type { Binned, Column } from '../panels.js';
import type { Depiction } from '../depiction.js';
import type { Mass } from '../masses.js';
import { valuesOf } from '../values-of.js';

const COLUMNS: readonly Column[] = ['Count', 'Below all', 'Above all', 'NaN'].map((heading) => ({ heading }));

/** Each feature's bins, and its counts outside them. */
export function depictHistogram(histogram: Histogram): Depiction {
  const figures = [histogram.counts, histogram.below, histogram.above, histogram.nan].map(valuesOf);
  const [counts, below, above, nan] = figures;
  const bins = valuesOf(histogram.bins);
  const size = histogram.edges.length - 1;
  function densityOf(feature: number | undefined): Binned {
    const [start, end] = feature === undefined ? [0, counts.length] : [feature, feature + 1];
    const sums = new Float64Array(size);
    for (let index = start * size; index < end * size; index++) sums[index % size] += bins[index];
    const sum = (values: Float64Array): number => values.subarray(start, end).reduce((a, b) => a + b, 0);
    const edges = Float64Array.from(histogram.edges);
    return { edges, counts: sums, below: sum(below), above: sum(above), nan: sum(nan) };
  }
  return {
    kind: histogram.kind,
    subject: 'Counts',
    noun: 'feature',
    features: counts.length,
    names: histogram.featureNames,
    columns: COLUMNS,
    figures,
    counts,
    skipped: histogram.skipped,
    faultOf: (feature) => (nan[feature] > 0 ? 'non-finite' : counts[feature] === 0 ? 'empty' : undefined),
    values: { size: bins.length + 4 * counts.length, densityOf },
  };
}

/** A trainer's bins change from step to step, and TensorBoard's grow by a factor, so they are binned anew. */
export function depictLoggedHistogram(histogram: LoggedHistogram): Depiction {
  const [edges, counts] = [histogram.edges, histogram.counts].map((values) => Float64Array.from(values));
  const densityOf = (): Mass[] => Array.from(counts, (count, bin) => [edges[bin], edges[bin + 1], count]);
  const values = { size: 2 * edges.length, densityOf };
  return {
    kind: 'logged histogram',
    subject: 'Counts',
    noun: 'feature',
    features: 1,
    columns: [],
    figures: [],
    values,
  };
}
