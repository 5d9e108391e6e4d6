import type { Recording } from '../../dashboard/recording/recording.js';
import type { StreamRecorder } from '../../dashboard/recording/stream-recorder.js';
import { coarsen, formatStep, formatValue, keptPoints, type Points } from '../../dashboard/series/index.js';
import { metricNames, modeOf, rankRuns, usualMetric } from '../../runs/compare-runs.js';
import { nameSeries, summarizeRun, type MetricSummarizer, type RunSummary } from '../../runs/run-summary.js';
import { cut } from '../compare/fit-table.js';
import { BUCKETS, byImportance, metricChart, otherMetricsLines, type DrawnRun } from './run-charts.js';
import type { Screen } from './screen.js';

/** Of curves in one chart. A further chart is drawn only if each still gets `GOOD_ROWS`. */
const FEWEST_ROWS = 3;
const GOOD_ROWS = 6;
const MOST_ROWS = 16;
const MOST_CHARTS = 6;

/** The thinned points of the series that one of a stream's summarizers is of. */
function pointsBehind(summarizer: MetricSummarizer, stream: StreamRecorder, { series }: Recording): Points | undefined {
  const summarizers = stream.summarizers();
  const found = series.find(
    ({ of }) =>
      'name' in of && of.stream === stream.update.name && summarizers.get(of.name)?.get(of.phase) === summarizer,
  );
  return found && keptPoints(coarsen(found.record.history.buckets, BUCKETS));
}

function runsOf(recording: Recording): (RunSummary & DrawnRun)[] {
  const streams = [...recording.streams.values()].filter(({ update }) => update.state !== 'gone');
  const allSeries = nameSeries(streams.map((stream) => stream.summarizers()));
  return streams.map((stream, index) => {
    const { name, goal, state } = stream.update;
    const series = allSeries[index];
    const pointsOf = (metric: string): Points | undefined => {
      const found = series.find((one) => one.metric === metric);
      return found && pointsBehind(found.kept, stream, recording);
    };
    const detailOf = ({ x, y }: Points): string =>
      `${formatValue(y.at(-1)!)} at ${formatStep(x.at(-1)!)}${state === 'finished' || state === 'failed' ? `, ${state}` : ''}`;
    return { run: name, params: {}, goal, ...summarizeRun(series, stream.isRunning), pointsOf, detailOf };
  });
}

/** What `watch --terminal` shows of a recording, in at most `height` lines: the charts of as many metrics as fit. */
export function liveCharts(recording: Recording, screen: Screen, height: number): string[] {
  const runs = runsOf(recording);
  const metrics = byImportance(metricNames(runs), usualMetric(runs));
  if (metrics.length === 0) return [];
  // One order for all charts, so that the best runs are the ones drawn in each.
  const ranked = rankRuns(runs, { metric: metrics[0], mode: modeOf(runs, metrics[0]) });

  function draw(count: number, rows: number): string[] {
    const charts = metrics.slice(0, count).flatMap((metric) => ['', ...metricChart(metric, ranked, screen, rows)]);
    return [...charts.slice(1), ...otherMetricsLines(metrics.slice(count), screen)];
  }
  let count = 1;
  while (count < Math.min(metrics.length, MOST_CHARTS) && draw(count + 1, GOOD_ROWS).length <= height) count++;
  const spare = Math.floor((height - draw(count, GOOD_ROWS).length) / count);
  const lines = draw(count, Math.min(Math.max(GOOD_ROWS + spare, FEWEST_ROWS), MOST_ROWS));
  if (lines.length <= height) return lines;
  return [...lines.slice(0, Math.max(0, height - 1)), cut('… make the terminal taller to see more', screen.width)];
}
