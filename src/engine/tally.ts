import { withinKey } from '../checks/index.js';
import { featureAxisOf } from '../tensor/index.js';
import type { Mirrored } from './by-key.js';
import { Meter } from './meter.js';
import type { Settings } from './options.js';
import { refuseLabelColumn } from './rank-one.js';
import { restore } from './restore.js';
import { snapshotsIn, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';
import { Track } from './track.js';

/** A statistic of numbers, tensors or records, which takes inputs and snapshots and gives snapshots. */
export class Tally<State extends Summary, Snapshot extends SnapshotBase> {
  readonly meter: Meter<unknown, Track<State>>;

  constructor(
    protected readonly statistic: Statistic<State, Snapshot>,
    settings: Settings,
    defaultAxis: -1 | 'all' = -1,
  ) {
    const { featureAxis } = settings;
    this.meter = new Meter(
      settings,
      (key) => new Track(statistic, settings, featureAxisOf(featureAxis, key), defaultAxis),
      defaultAxis === 'all' ? undefined : (record) => refuseLabelColumn(record, featureAxis),
    );
  }

  /** Adds a snapshot or a record of them: whole, or not at all. */
  absorb(stats: unknown): void {
    const additions = snapshotsIn(stats).map(([key, snapshot]) =>
      withinKey(key, () => {
        const track = this.meter.channelFor(key);
        const restored = restore(this.statistic, snapshot);
        track.checkRestored(restored);
        return () => {
          track.absorb(restored);
          this.meter.keep(key, track);
        };
      }),
    );
    for (const add of additions) add();
  }

  /** One snapshot, or a record with every key seen so far. */
  snapshot(stamp?: Stamp): Mirrored<Snapshot> {
    return this.meter.channels.mirror(({ total, layout }) => this.statistic.snapshot(total, layout, stamp));
  }
}
