import { mapFields } from '../../src/checks/index.js';
import { flatFigure, type Moments, type Snapshot } from '../../src/stats/index.js';
import type { Figure } from '../../src/tensor/index.js';

type Row = Record<string, string | number>;

/** What `summary` tells of a snapshot. The first figure has one value for each feature. */
export function figuresOf(snapshot: Snapshot): Record<string, Figure> {
  const { counts, mean, std, min, max, skewness, kurtosis } = snapshot as Moments;
  return { counts, mean, std, min, max, ...(skewness !== undefined && { skewness, kurtosis: kurtosis! }) };
}

/** Gives a function from a feature's flat index to its row of the table. */
export function rowsOf(snapshot: Snapshot): (feature: number) => Row {
  const { counts, ...others } = figuresOf(snapshot);
  return columnsOf({ count: counts, ...others });
}

/** Files from other tools lack some figures, which are then NaN throughout and get no column. */
function columnsOf(figures: Record<string, Figure>): (feature: number) => Row {
  const all = Object.entries(mapFields(figures, flatFigure));
  const known = all.filter(([, values]) => !values.every(Number.isNaN));
  // Where data has diverged, its NaN is the news.
  const columns = Number.isNaN(all[0][1][0]) && known.length > 0 ? known : all;
  return (feature) => Object.fromEntries(columns.map(([name, values]) => [name, values[feature]]));
}
