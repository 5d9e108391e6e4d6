import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  COUNT,
  countOf,
  FINITE_COUNT,
  firstNonFinite,
  totalOf,
  formatStep,
  placeAlong,
  TIME_OF_DAY,
} from '../../series/index.js';
import type { Board } from '../board.js';
import { Card, Notes } from '../card.js';
import type { Overview } from '../model.js';
import { Chart } from '../plot/chart.js';
import { groupingOf } from '../runs/grouping.js';
import { placesOf } from '../runs/run-columns.js';
import { boardFor } from '../services.js';
import { useAnswer } from '../use-answer.js';
import { isThinned, smoothingOf, type Curves } from './curves.js';
import { askDetail, needsDetail } from './detail.js';
import { drawMetric } from './draw-metric.js';
import { INTERPOLATED } from './group-trace.js';
import { metricCsv } from './metric-csv.js';
import { stepNameOf } from './metric-scene.js';

const MOST_NAMED = 3;

interface MetricCardProps {
  readonly board: Board;
  /** The name that its forms share. */
  readonly base: string;
  readonly series: readonly Overview[];
}

/** Of the whole series, as the curves of a zoom begin and end somewhere around it. */
function describeNonFinite(curves: readonly Curves[], xName: string): string | undefined {
  const firsts = curves.flatMap(({ overview, placing }) => {
    const first = firstNonFinite(overview.buckets);
    return first && xName === TIME_OF_DAY ? { ...first, step: placing.toX(first.step) } : (first ?? []);
  });
  if (firsts.length === 0) return undefined;
  const count = curves.reduce(
    (total, { overview: { buckets } }) => total + totalOf(buckets, COUNT) - totalOf(buckets, FINITE_COUNT),
    0,
  );
  const { step, value } = firsts.reduce((first, other) => (other.step < first.step ? other : first));
  const place = placeAlong(xName === TIME_OF_DAY ? xName : stepNameOf(curves), step);
  return `${countOf(count, 'non-finite value')}: ${count > 1 ? 'first ' : ''}${value} at ${place}`;
}

function describeOffScale(lines: readonly string[]): string | undefined {
  if (lines.length === 0) return undefined;
  const more = lines.length > MOST_NAMED ? ` and ${formatStep(lines.length - MOST_NAMED)} more` : '';
  return `Off the scale: ${lines.slice(0, MOST_NAMED).join(', ')}${more}`;
}

function MetricChart({
  board,
  base,
  series,
  title,
  isLog,
}: MetricCardProps & { title: string; isLog: boolean }): VNode {
  const { model, settings, ask, palette, colours, connection } = board;
  const { xAxis } = settings;
  const smoothing = smoothingOf(settings, series);
  const zoom = settings.zoomOf(base);
  const ids = series.map(({ id }) => id).join();
  const clockVersion = ({ of }: Overview): number => (xAxis === 'step' ? 0 : model.clockOf(of, xAxis)!.version);
  const version = Math.max(...series.map((one) => Math.max(one.version, clockVersion(one))));
  const question = ask && needsDetail(model, series, xAxis, zoom) ? JSON.stringify([ids, xAxis, zoom]) : undefined;
  const { answer: detail, isWaiting } = useAnswer(question, `${version} ${connection}`, () =>
    askDetail(ask!, model, series, xAxis, zoom),
  );

  // What the legend shows of its runs beside their points.
  const standing = JSON.stringify([
    groupingOf(board)?.names,
    series.map(({ of }) => [
      groupingOf(board)?.groupOf.get(of.stream) ?? placesOf(board).get(of.stream),
      !model.summaries.get(of.stream)?.diverged,
    ]),
  ]);
  const { curves, scene } = useMemo(
    () => drawMetric(board, series, detail, { title, zoom, isLog }),
    [
      ids,
      version,
      detail,
      palette,
      colours,
      isLog,
      title,
      String(zoom),
      xAxis,
      smoothing,
      settings.text('mean'),
      standing,
    ],
  );

  const thinned = curves.filter((one) => one.isThinned).reduce((total, { count }) => total + count, 0);
  const points = zoom ? 'The points in view are' : `${countOf(thinned, 'point')},`;
  const isSpent = [...(detail?.values() ?? [])].some(({ isPartial }) => isPartial);
  const hasEveryPoint = ask ? connection !== 'Reconnecting…' : !series.some(({ buckets }) => isThinned(buckets));
  const advice = hasEveryPoint ? '; zoom in for every point' : ask ? '; the rest is out of reach' : '';
  const notes = [
    !['step', TIME_OF_DAY].includes(scene.xName) && `By ${scene.xName}`,
    isSpent && `The budget of ${countOf(model.start!.budget, 'point')} is spent, so older ones are thinned`,
    !isSpent && thinned > 0 && `${points} thinned with extremes kept${advice}`,
    isLog && curves.some(({ raw }) => raw.y.some((y) => y <= 0)) && '▼ marks values of 0 or less',
    scene.isInterpolated && `${INTERPOLATED} marks a mean of runs that are interpolated between their steps`,
  ];
  return (
    <div aria-busy={isWaiting}>
      <Chart board={board} id={base} scene={scene} />
      <Notes isAlert texts={[describeOffScale(scene.offScale), describeNonFinite(curves, scene.xName)]} />
      <Notes texts={notes} />
    </div>
  );
}

/** One metric in all its forms, from every stream that is shown. */
export function MetricCard({ board: whole, base, series }: MetricCardProps): VNode {
  const fitted = boardFor(
    whole,
    series.map(({ of }) => of),
  );
  const wanted = fitted.settings.xAxis;
  const lacksAxis = wanted !== 'step' && series.every(({ of }) => whole.model.clockOf(of, wanted) === undefined);
  const board = lacksAxis ? { ...fitted, settings: fitted.settings.with({ x: undefined }) } : fitted;
  const { model, settings } = board;
  const { xAxis } = settings;
  // By all forms, so that a filter does not rename the card.
  const hasOneName = model.metrics
    .get(base)!
    .every(({ of, buckets }) => of.name === series[0].of.name || !buckets.length);
  const title = hasOneName && !series[0].of.shares ? series[0].of.name : base;
  const isLog = settings.isOn(`log:${base}`, settings.isOn('log'));
  const placed = series.filter(({ of }) => xAxis === 'step' || model.clockOf(of, xAxis) !== undefined);
  const lacking = series.length - placed.length;
  return (
    <Card
      board={board}
      id={base}
      title={title}
      isLog={isLog}
      toCsv={() => metricCsv(board, placed, settings.zoomOf(base))}
    >
      {() => (
        <>
          <MetricChart board={board} base={base} series={placed} title={title} isLog={isLog} />
          <Notes
            texts={[
              lacksAxis && `By ${stepNameOf(series)}, as no ${wanted} was logged`,
              lacking > 0 && `Left out: ${countOf(lacking, 'line')} with no ${xAxis}`,
            ]}
          />
        </>
      )}
    </Card>
  );
}
