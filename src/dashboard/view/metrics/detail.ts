import {
  BUCKET_SIZE,
  bucketsAround,
  coarsenAligned,
  COUNT,
  keptPoints,
  totalOf,
  type SeriesRange,
  type Span,
  type ThinnedPoints,
} from '../../series/index.js';
import { MOST_RANGES, type Ask } from '../../recording/questions.js';
import type { Model, Overview } from '../model.js';
import type { XAxis } from '../settings.js';
import { EVERYTHING, isThinned, placingOf, type Curves, type Placing } from './curves.js';

const BUCKETS_A_CHART = 16_384;
const MOST_BUCKETS = 1024;
const FEWEST_BUCKETS = 96;
/** A series of no more points is drawn with them all, whatever else is in its chart. */
const MOST_DRAWN_WHOLE = 2048;
/** The buckets before a zoom that smoothing starts from. */
const RUN_UP = 32;
/** An overview of fewer buckets looks rough even when it is not zoomed. */
const COARSE = 48;
/** Enough for the points on either side of a step, and for those of a step that was logged several times. */
const BUCKETS_AT_A_STEP = 8;

/** Finer buckets for some series, by id. */
export type Detail = ReadonlyMap<number, SeriesRange>;

const bucketsEach = (lines: number): number => Math.max(FEWEST_BUCKETS, Math.floor(BUCKETS_A_CHART / lines));

/** What is drawn of an overview among `lines` lines. Many long runs have more buckets than a chart could show. */
export function bucketsToDraw(buckets: Float64Array, steps: Span, lines: number): Float64Array {
  const most = bucketsEach(lines);
  if (buckets.length <= (isThinned(buckets) ? most : MOST_DRAWN_WHOLE) * BUCKET_SIZE) return buckets;
  // That leaves from half of the buckets that it may to all.
  return coarsenAligned(bucketsAround(buckets, steps, RUN_UP), Math.SQRT2 * most);
}

/** Whether the recording could give a finer picture than the overviews do. */
export function needsDetail(model: Model, series: readonly Overview[], axis: XAxis, zoom: Span | undefined): boolean {
  return series.some((one) => {
    if (!isThinned(one.buckets)) return false;
    if (zoom === undefined) return one.buckets.length < COARSE * BUCKET_SIZE;
    const inView = bucketsAround(one.buckets, placingIn(model, one, axis).stepsOf(zoom));
    const most = bucketsEach(series.length);
    const isHalfAsFine = inView.length > (most / 2) * BUCKET_SIZE;
    const mayShowEveryPoint = totalOf(inView, COUNT) <= 2 * most;
    return !isHalfAsFine || mayShowEveryPoint;
  });
}

/** Uses the finer clock of `detail`, if that has one. */
export function placingIn(model: Model, series: Overview, axis: XAxis, detail?: Detail): Placing {
  const clock = axis === 'step' ? undefined : model.clockOf(series.of, axis);
  return placingOf(model, series, axis, clock && keptPoints((detail?.get(clock.id) ?? clock).buckets));
}

async function askRanges(
  ask: Ask,
  spans: readonly (readonly [id: number, steps: Span])[],
  most: number,
): Promise<SeriesRange[]> {
  const ranges: SeriesRange[] = [];
  for (let start = 0; start < spans.length; start += MOST_RANGES) {
    ranges.push(...(await ask({ type: 'ranges', spans: spans.slice(start, start + MOST_RANGES), most })));
  }
  return ranges;
}

/** The real points of some curves, each around a place on the x axis. A report has those of its overviews. */
export async function askPointsAt(
  ask: Ask | undefined,
  wanted: readonly (readonly [curves: Curves, x: number])[],
): Promise<Map<Curves, ThinnedPoints>> {
  const spans = wanted.map(([{ overview, placing }, x]) => {
    const step = placing.toStep(x);
    return [overview.id, [step, step]] as const;
  });
  const ranges = ask && (await askRanges(ask, spans, BUCKETS_AT_A_STEP));
  return new Map(
    wanted.map(([curves], index) => {
      const points = keptPoints(ranges?.[index].buckets ?? bucketsAround(curves.overview.buckets, spans[index][1]));
      return [curves, { ...points, x: points.x.map(curves.placing.toX) }];
    }),
  );
}

/** Finer buckets for the zoomed range. The more series, the fewer each gets. */
export async function askDetail(
  ask: Ask,
  model: Model,
  series: readonly Overview[],
  axis: XAxis,
  zoom = EVERYTHING,
): Promise<Detail> {
  const most = Math.min(MOST_BUCKETS, bucketsEach(series.length));
  const detail = new Map<number, SeriesRange>();
  async function askFor(idOf: (series: Overview) => number): Promise<void> {
    const all = [...new Map(series.map((one) => [idOf(one), placingIn(model, one, axis, detail).stepsOf(zoom)]))];
    const ranges = await askRanges(ask, all, most);
    all.forEach(([id], index) => detail.set(id, ranges[index]));
  }
  // The clocks come first, as they tell which steps the zoom takes in.
  if (axis !== 'step') await askFor(({ of }) => model.clockOf(of, axis)!.id);
  await askFor(({ id }) => id);
  return detail;
}
