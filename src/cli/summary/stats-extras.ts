// What `summary` adds to the columns of some kinds. A kind needs nothing here.
import { inspect } from 'node:util';
import { valuesOf, type Column } from '../../core/engine/index.js';
import { correlation, type AnySnapshot, type Covariance, type Histogram } from '../../statistics/index.js';
import { numberText, sparkline } from './text-table.js';

const MOST_BARS = 40;

/** For the rows that are shown, which are the first. */
export function extraColumns(snapshot: AnySnapshot, rows: number[], labelOf: (row: number) => string): Column[] {
  if (snapshot.kind === 'histogram') return [{ name: 'bins', values: rows.map(barsOf(snapshot)) }];
  if (snapshot.kind === 'covariance') return strongestCorrelations(snapshot, rows, labelOf);
  if (snapshot.kind !== 'custom') return [];
  const style = { breakLength: Infinity, compact: true, maxArrayLength: 8, maxStringLength: 80 };
  return [{ name: 'value', values: [inspect(snapshot.value, style)] }];
}

function barsOf({ edges, bins }: Histogram): (feature: number) => string {
  const weights = valuesOf(bins);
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
    return `${from} ${sparkline(bars, 0)} ${to}`;
  };
}

function strongestCorrelations(snapshot: Covariance, rows: number[], labelOf: (row: number) => string): Column[] {
  const features = valuesOf(snapshot.mean).length;
  const matrix = valuesOf(correlation(snapshot));
  const pairs = rows.map((feature) => {
    const row = matrix.subarray(feature * features, (feature + 1) * features);
    let strongest = -1;
    row.forEach((value, other) => {
      if (other !== feature && Math.abs(value) > (strongest < 0 ? -1 : Math.abs(row[strongest]))) strongest = other;
    });
    return strongest < 0 ? undefined : { value: row[strongest], label: labelOf(strongest) };
  });
  return [
    { name: 'strongest correlation', values: pairs.map((pair) => pair?.value) },
    { name: 'with', values: pairs.map((pair) => pair?.label) },
  ];
}
