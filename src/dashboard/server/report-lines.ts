import type { Recording } from '../recording/recording.js';
import type { PointsUpdate, SeriesUpdate, Update } from '../recording/updates.js';
import { toWire } from '../recording/wire.js';
import { BUCKET_SIZE, type PointSeries } from '../series/index.js';
import { shareOf } from './report-budget.js';

/** Eight bytes a number, in base 64. */
const BYTES_A_BUCKET = (BUCKET_SIZE * 8 * 4) / 3;
/** A point is two numbers. */
const POINTS_A_BUCKET = BUCKET_SIZE / 2;

const NO_BUCKETS = /* @__PURE__ */ new Float64Array();

/** Gives each series of `updates` as a report holds it: with every point if its share of `bytes` has room, and else thinned. */
export function reportLines(
  recording: Recording,
  updates: readonly Update[],
  bytes: number,
): (update: SeriesUpdate) => SeriesUpdate | PointsUpdate {
  const names = updates.flatMap((update): Update | [] =>
    update.type === 'series' ? { ...update, buckets: NO_BUCKETS } : update.type === 'summary' ? update : [],
  );
  const total = Math.floor((bytes - Buffer.byteLength(toWire(names))) / BYTES_A_BUCKET);
  const roomFor = ({ length }: PointSeries): number => length / POINTS_A_BUCKET;
  const most = shareOf(
    recording.series.map(({ record }) => roomFor(record)),
    { total, fewest: 1 },
  );
  return (update) => {
    const { id, of } = update;
    const { record } = recording.series[id];
    const whole = roomFor(record) <= most ? record.points([-Infinity, Infinity], 0, Infinity) : undefined;
    if (whole === undefined || whole.isPartial) return { ...update, buckets: record.aligned(most) };
    return { type: 'points', id, of, x: whole.x, y: whole.y };
  };
}
