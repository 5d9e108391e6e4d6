import { endsOf, unionOf, type Span } from '../../series/index.js';
import type { Board } from '../board.js';
import type { Overview } from '../model.js';
import { curvesOf, EVERYTHING, smoothingOf, type Curves } from './curves.js';
import { bucketsToDraw, placingIn, type Detail } from './detail.js';
import { metricScene, type MetricScene } from './metric-scene.js';

interface MetricLook {
  readonly title: string;
  readonly zoom: Span | undefined;
  readonly isLog: boolean;
}

/** The chart of some series, by their overviews or by the finer `detail` that the recording has sent. */
export function drawMetric(
  board: Board,
  series: readonly Overview[],
  detail: Detail | undefined,
  look: MetricLook,
): { curves: Curves[]; scene: MetricScene } {
  const { model, settings } = board;
  const placed = series.map((overview) => {
    const placing = placingIn(model, overview, settings.xAxis, detail);
    const steps = look.zoom ? placing.stepsOf(look.zoom) : EVERYTHING;
    const buckets = detail?.get(overview.id)?.buckets ?? bucketsToDraw(overview.buckets, steps, series.length);
    return { overview, buckets, placing };
  });
  const curves = curvesOf(
    placed.filter(({ buckets }) => buckets.length > 0),
    smoothingOf(settings, series),
  );
  const span = unionOf(
    series.map((one): Span => {
      const { toX } = placingIn(model, one, settings.xAxis);
      const [first, last] = endsOf(one.buckets);
      return [toX(first), toX(last)];
    }),
  );
  return { curves, scene: metricScene(board, { ...look, curves, span }) };
}
