// Which curves of the runs each command draws.
import { Option } from 'commander';
import { History, keptPoints, type Points } from '../../dashboard/series/index.js';
import type { ByMetric } from '../../runs/log-summary.js';
import { defaultMetric, isLoss, isTrainingMetric } from '../../runs/metric-names.js';
import { MetricSummarizer, findingsOf, nameSeries, type NamedSeries } from '../../runs/run-summary.js';
import { cut, wrap } from '../compare/fit-table.js';
import { MetricProfile } from '../summary/metric-profile.js';
import { counted } from '../wording.js';
import { chartLines } from './chart.js';
import { MOST_CURVES, type Curve } from './curve.js';
import { currentScreen, type Screen } from './screen.js';

/** Thinning leaves half of them at the least, which is one for each column of an ordinary terminal. */
export const BUCKETS = 160;
const SWEEP_ROWS = 16;
const RUN_ROWS = 10;
const MOST_CHARTS = 6;

/** The flag `--plot`. */
export const plotOption = (what: string): Option =>
  new Option('--plot', `also draw ${what}`).conflicts(['json', 'csv']);

/** Also keeps the course of its metric, thinned, in bounded memory. */
export class PlottedSummarizer extends MetricSummarizer {
  readonly course = new History(BUCKETS);

  override add(step: number, value: number): void {
    super.add(step, value);
    this.course.add(step, value);
  }
}

/** The same for `summary`. */
export class PlottedProfile extends MetricProfile {
  readonly course = new History(BUCKETS);

  override add(step: number, value: number, index: number): void {
    super.add(step, value, index);
    this.course.add(step, value);
  }
}

/** `undefined` if the run lacks the metric, or was read for no chart. */
export function pointsIn(series: readonly NamedSeries<object>[], metric: string): Points | undefined {
  const kept = series.find((one) => one.metric === metric)?.kept;
  const isPlotted = kept instanceof PlottedSummarizer || kept instanceof PlottedProfile;
  return isPlotted ? keptPoints(kept.course.buckets) : undefined;
}

/** A run as a chart needs it. */
export interface DrawnRun {
  readonly run: string;
  readonly diverged: { readonly step: number } | null | undefined;
  /** `undefined` if it never logged the metric. */
  pointsOf(metric: string): Points | undefined;
  detailOf?(points: Points): string;
}

/** The chart of a metric over runs that are in order of rank. Of too many it draws the best, and says so. */
export function metricChart(metric: string, runs: readonly DrawnRun[], screen: Screen, rows: number): string[] {
  const curves: Curve[] = [];
  const others: DrawnRun[] = [];
  for (const run of runs) {
    const points = curves.length < MOST_CURVES ? run.pointsOf(metric) : undefined;
    if (points) curves.push({ label: run.run, points, divergedAt: run.diverged?.step, detail: run.detailOf?.(points) });
    else others.push(run);
  }
  const diverged = others.filter((run) => run.diverged).length;
  const why = curves.length < MOST_CURVES ? `with no ${metric}` : 'of a lower rank';
  const note = `Not drawn: ${counted(others.length, 'run')} ${why}${diverged > 0 ? `, ${diverged} of them diverged` : ''}.`;
  const noteLines = others.length > 0 ? wrap(note, screen.width).trimEnd().split('\n') : [];
  return [...chartLines(metric, curves, screen, rows), ...noteLines];
}

/** The metric that runs are ranked by, then losses, then scores, and then the rest. */
export function byImportance(metrics: readonly string[], first = defaultMetric(metrics)): string[] {
  const orderOf = (name: string): number => [name === first, isLoss(name), isTrainingMetric(name), true].indexOf(true);
  return [...metrics].sort((a, b) => orderOf(a) - orderOf(b));
}

/** The line under the charts that names the metrics without one. */
export function otherMetricsLines(metrics: readonly string[], { width }: Screen): string[] {
  return metrics.length > 0 ? [cut(`Choose with --columns to see: ${metrics.join(', ')}`, width)] : [];
}

const paragraph = (lines: readonly string[]): string => (lines.length > 0 ? `\n${lines.join('\n')}\n` : '');

/** For `compare`: the ranking's metric over the runs. */
export const sweepPlot = (metric: string, ranked: readonly DrawnRun[]): string =>
  paragraph(metricChart(metric, ranked, currentScreen(), SWEEP_ROWS));

/** For `summary`: a chart for each metric of one run. */
export function runPlot(metrics: ByMetric<MetricProfile>, isRunning: boolean): string {
  const screen = currentScreen();
  const [series] = nameSeries([metrics]);
  const diverged = findingsOf(series, isRunning).find(({ problem }) => problem === 'diverged');
  const run = { run: '', diverged, pointsOf: (metric: string) => pointsIn(series, metric) };
  const names = byImportance(series.map(({ metric }) => metric));
  const charts = names.slice(0, MOST_CHARTS).map((metric) => metricChart(metric, [run], screen, RUN_ROWS));
  return [...charts, otherMetricsLines(names.slice(MOST_CHARTS), screen)].map(paragraph).join('');
}
