import { keyPlace, setField, within } from '../../checks/index.js';
import { featureAxisOf, isRecord } from '../../tensor/index.js';
import { Meter, weightsOf, type Mirrored } from './meter.js';
import { refuseNonFinite } from './non-finite.js';
import type { Settings } from './options.js';
import { refuseLabelColumn } from './rank-one.js';
import { restore } from './restore.js';
import { snapshotsIn, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';
import { Track } from './track.js';

/** Runs `work`, naming the key, if there is one, in its errors. */
export function withinKey<Result>(key: string | undefined, work: () => Result): Result {
  return key === undefined ? work() : within(keyPlace(key), work);
}

/** A statistic of numbers, tensors or records, which takes inputs and snapshots and gives snapshots. */
export class Tally<State extends Summary, Snapshot extends SnapshotBase> {
  readonly meter: Meter<unknown, Track<State>>;

  constructor(
    private readonly statistic: Statistic<State, Snapshot>,
    private readonly settings: Settings,
    defaultAxis: -1 | 'all' = -1,
  ) {
    const { featureAxis } = settings;
    this.meter = new Meter(
      settings,
      (key) => new Track(statistic, settings, featureAxisOf(featureAxis, key), defaultAxis),
      defaultAxis === 'all' ? undefined : (record) => refuseLabelColumn(record, featureAxis),
    );
  }

  /** For a caller that outlives an error: a record is added whole, or not at all. */
  addWhole(value: unknown, weight: unknown, mask: unknown): void {
    const { meter } = this;
    if (isRecord(value)) {
      meter.forEachField(value, (field, key) => {
        const { batch } = meter.channelFor(key).check(field, weightsOf(weight, key), weightsOf(mask, key));
        if (batch && this.settings.nonFinite === 'error') refuseNonFinite(batch);
      });
    }
    meter.addValue(value, weight, mask);
  }

  /** Adds a snapshot or a record of them: whole, or not at all. */
  absorb(stats: unknown): void {
    const parts = snapshotsIn(stats).map(([key, snapshot]) =>
      withinKey(key, () => {
        const track = this.meter.channelFor(key);
        const restored = restore(this.statistic, snapshot);
        track.checkRestored(restored);
        return { key, track, restored };
      }),
    );
    for (const { key, track, restored } of parts) {
      track.absorb(restored);
      this.meter.keep(key, track);
    }
  }

  /** One snapshot, or a record with every key seen so far. */
  snapshot(stamp?: Stamp): Mirrored<Snapshot> {
    const { statistic } = this;
    const { single, byKey } = this.meter;
    if (single !== undefined) return statistic.snapshot(single.total, single.layout, stamp);
    const snapshots: Record<string, Snapshot> = {};
    byKey?.forEach((track, key) => setField(snapshots, key, statistic.snapshot(track.total, track.layout, stamp)));
    return snapshots;
  }
}
