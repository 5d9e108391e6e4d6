import { valuesOf } from '../../../core/engine/index.js';
import type { Histogram } from '../../../statistics/index.js';
import type { LoggedHistogram } from '../../../runs/log-entry.js';
import type { Binned, Fault } from '../panels.js';
import { plainTable, type DashboardTable, type Extras } from '../dashboard-table.js';
import type { Mass } from '../masses.js';

/** Each feature's bins. */
export function histogramExtras(histogram: Histogram, { values }: DashboardTable): Extras {
  const [counts, below, above, nan] = values;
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
  function faultOf(feature: number): Fault['kind'] | undefined {
    if (nan[feature] > 0) return 'non-finite';
    // An infinity is counted with the other values beyond an edge.
    if (below[feature] + above[feature] > 0) return 'outside the edges';
    return counts[feature] === 0 ? 'empty' : undefined;
  }
  return {
    counts,
    skipped: histogram.skipped,
    faultOf,
    density: { size: bins.length + 4 * counts.length, of: densityOf },
  };
}

/** A trainer's bins change from step to step, and TensorBoard's grow by a factor, so they are binned anew. */
export function tabulateLoggedHistogram(histogram: LoggedHistogram): DashboardTable {
  const [edges, counts] = [histogram.edges, histogram.counts].map((values) => Float64Array.from(values));
  const masses = (): Mass[] => Array.from(counts, (count, bin) => [edges[bin], edges[bin + 1], count]);
  const plain = plainTable('logged histogram', { title: 'Counts', noun: 'feature', shape: [], columns: [] });
  return { ...plain, density: { size: 2 * edges.length, of: masses } };
}
