// Intervals join a table here, and not in each kind's `columns`, which every app that merges statistics bundles.
import type { Interval, SnapshotTable } from '../../core/engine/index.js';
import { columnsOf, type AnySnapshot } from '../registry.js';
import { classMetricsWithInterval } from './classification.js';
import { estimate, type IntervalOptions } from './confidence-interval.js';
import { intervalAt, type Estimates } from './estimates.js';

/** The options that give the interval of each column or headline value that has one, by its name. */
function choicesFor(snapshot: AnySnapshot): Map<string, IntervalOptions> {
  const byMetric = (metrics: IntervalOptions['metric'][]): Map<string, IntervalOptions> =>
    new Map(metrics.map((metric) => [metric!, { metric }]));
  switch (snapshot.kind) {
    case 'moments':
      return new Map([['mean', {}]]);
    case 'quantiles':
    case 'distribution':
      return new Map([['p50', {}]]);
    case 'regression':
      return byMetric(['mae', 'bias']);
    case 'classification':
      return byMetric(classMetricsWithInterval(snapshot));
    default:
      return new Map();
  }
}

/** A snapshot's table, in which the main values have their 95 % interval. */
export function columnsWithIntervals(snapshot: AnySnapshot): SnapshotTable {
  const table = columnsOf(snapshot);
  // A scaler's file may not say how many samples it saw.
  if (Number.isNaN(snapshot.count)) return table;
  const choices = choicesFor(snapshot);

  function withInterval<Value extends { name: string }>(value: Value): Value {
    if (!choices.has(value.name)) return value;
    let estimates: Estimates | undefined;
    const interval = (row = 0): Interval =>
      intervalAt((estimates ??= estimate(snapshot, choices.get(value.name))), row);
    return { ...value, interval };
  }
  return table.isByFeature
    ? { ...table, columns: table.columns.map(withInterval) }
    : { ...table, headline: table.headline?.map(withInterval) };
}
