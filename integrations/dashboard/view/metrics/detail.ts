import { BUCKET_SIZE, keptPoints, type SeriesRange, type Span } from '../../../../src/charting/index.js';
import { MOST_RANGES, type Ask } from '../../recording/questions.js';
import type { Model, Overview } from '../model.js';
import type { XAxis } from '../settings.js';
import { EVERYTHING, isThinned, placingOf, type Placing } from './curves.js';

const BUCKETS_A_CHART = 16_384;
const MOST_BUCKETS = 1024;
const FEWEST_BUCKETS = 96;
/** An overview of fewer buckets looks rough even when it is not zoomed. */
const COARSE = 48;

/** Finer buckets for some series, by id. */
export type Detail = ReadonlyMap<number, SeriesRange>;

export function needsDetail(series: readonly Overview[], zoom: Span | undefined): boolean {
  return series.some(
    ({ buckets }) => (zoom !== undefined || buckets.length < COARSE * BUCKET_SIZE) && isThinned(buckets),
  );
}

export function placingIn(model: Model, series: Overview, axis: XAxis, detail?: Detail): Placing {
  const clock = axis === 'step' ? undefined : model.clockOf(series.of, axis);
  return placingOf(model, series, axis, clock && keptPoints((detail?.get(clock.id) ?? clock).buckets));
}

export async function askDetail(
  ask: Ask,
  model: Model,
  series: readonly Overview[],
  axis: XAxis,
  zoom = EVERYTHING,
): Promise<Detail> {
  const most = Math.max(FEWEST_BUCKETS, Math.min(MOST_BUCKETS, Math.floor(BUCKETS_A_CHART / series.length)));
  const detail = new Map<number, SeriesRange>();
  async function askFor(idOf: (series: Overview) => number): Promise<void> {
    const all = [...new Map(series.map((one) => [idOf(one), placingIn(model, one, axis, detail).stepsOf(zoom)]))];
    for (let start = 0; start < all.length; start += MOST_RANGES) {
      const spans = all.slice(start, start + MOST_RANGES);
      const ranges = await ask({ type: 'ranges', spans, most });
      spans.forEach(([id], index) => detail.set(id, ranges[index]));
    }
  }
  // The clocks come first, as they tell which steps the zoom takes in.
  if (axis !== 'step') await askFor(({ of }) => model.clockOf(of, axis)!.id);
  await askFor(({ id }) => id);
  return detail;
}
