import type { MetricProfile } from './metric-profile.js';
import type { LogSummary } from '../../runs/log-summary.js';
import { findingsOf, nameSeries } from '../../runs/run-summary.js';
import { printable } from '../messages.js';
import { jsonText, numberText, sparkline, textTable } from './text-table.js';

const TREND_WIDTH = 16;

/** A row for each metric, and for each of its phases where it has several; then any finding. */
export function logTable(
  { metrics, entries, firstStep, lastStep }: LogSummary<MetricProfile>,
  isRunning: boolean,
): string {
  const [named] = nameSeries([metrics]);
  const series = named.map(({ metric, kept }) => ({
    metric,
    trend: sparkline(kept.trend(TREND_WIDTH)),
    ...kept.statistics(),
  }));
  const hasNonFinite = series.some(({ nonFinite }) => nonFinite > 0);
  const rows = series.map(({ metric, count, nonFinite, last, mean, std, min, max, trend }) => ({
    metric,
    count,
    ...(hasNonFinite && { 'non-finite': nonFinite }),
    last,
    ...(count > nonFinite ? { mean, std, min, max } : { mean: '-', std: '-', min: '-', max: '-' }),
    trend,
  }));
  const steps = `from step ${numberText(firstStep)} to step ${numberText(lastStep)}`;
  const findings = findingsOf(named, isRunning).map(({ message }) => `\n${printable(message)}\n`);
  return `${entries} ${entries === 1 ? 'entry' : 'entries'}, ${steps}\n\n${textTable(rows)}${findings.join('')}`;
}

/** The statistics of each row of the table, with its `findings` if it has any. Those of a metric with no finite value are `null`. */
export function logJson({ metrics }: LogSummary<MetricProfile>, isRunning: boolean): string {
  const [series] = nameSeries([metrics]);
  const [finding] = findingsOf(series, isRunning);
  const statistics = series.map(({ metric, kept }) => {
    const all = { ...kept.statistics(), ...(metric === finding?.metric && { findings: [finding] }) };
    return [metric, all.count > all.nonFinite ? all : { ...all, mean: null, std: null, min: null, max: null }];
  });
  return jsonText(Object.fromEntries(statistics));
}
