// Which values are drawn together though their names differ: the quantiles of a latency, and the groups of anything.
import { isByGroup } from '../../core/engine/index.js';
import {
  flatQuantiles,
  isSnapshot,
  type AnySnapshot,
  type Distribution,
  type Moments,
  type Quantiles,
} from '../../statistics/index.js';

const PERCENTILES = [50, 95, 99];

/** The distribution of one number that is never negative, such as a time or a size, whose tail is what matters. */
function isLatency(value: unknown): value is Quantiles<number> | Distribution<number> {
  if (!isSnapshot(value) || (value.kind !== 'quantiles' && value.kind !== 'distribution')) return false;
  return typeof value.min === 'number' && !(value.min < 0);
}

/** A record that has been merged, posted or copied no longer says that it is by group, but one of latencies is taken so. */
export function areGroups(record: Record<string, unknown>): boolean {
  if (isByGroup(record)) return true;
  const members = Object.values(record);
  return members.length > 0 && members.every(isLatency);
}

/** `p50`, `p95` and `p99` of a latency, and nothing of any other snapshot. */
export function percentilesOf(snapshot: AnySnapshot): Record<string, number> {
  if (!isLatency(snapshot)) return {};
  const values = flatQuantiles(
    snapshot,
    PERCENTILES.map((percent) => percent / 100),
  );
  return Object.fromEntries(PERCENTILES.map((percent, index) => [`p${percent}`, values[index][0]]));
}

export const isMeanOfOne = (value: unknown): value is Moments<number> =>
  isSnapshot(value) && value.kind === 'moments' && typeof value.mean === 'number' && value.count > 0;
