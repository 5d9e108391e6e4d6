import { withinKey } from '../checks/index.js';
import type { Batch } from '../tensor/index.js';
import type { Aggregate } from './aggregate.js';
import { Engine } from './engine.js';
import { alignFeatures } from './features.js';
import type { Settings } from './options.js';
import { restore, takeSnapshot } from './restore.js';
import { snapshotsIn, type KeyedSnapshot, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';

/** The engine of a statistic that gives snapshots, and also takes them. */
export class SnapshotEngine<State extends Summary, Snapshot extends SnapshotBase, Data = Batch> extends Engine<
  State,
  Data,
  Snapshot
> {
  protected stamp: Stamp | undefined = undefined;

  constructor(
    private readonly statistic: Statistic<State, Snapshot, Data>,
    settings: Settings,
  ) {
    super(statistic, settings);
  }

  /** Adds a snapshot or a record of them. A record by key is added whole, or not at all. */
  merge(stats: unknown): void {
    const entries = snapshotsIn(stats);
    if (this.groupFeatures === undefined) {
      for (const add of entries.map((entry) => this.prepare(entry))) add();
    } else {
      this.checkRoom(entries.map(([key]) => key));
      // Each group must fit those before it.
      for (const entry of entries) this.prepare(entry)();
    }
  }

  protected present({ total, features, retention }: Aggregate<State, Data>): Snapshot {
    return takeSnapshot(this.statistic, total, features.layout, this.stamp, retention.decayedAt);
  }

  /** Checks one snapshot, and gives the function that adds it. */
  private prepare([key, snapshot]: KeyedSnapshot): () => void {
    return withinKey(key, () => {
      const aggregate = this.aggregateFor(key);
      const { features } = aggregate;
      const { layout: found, summary } = restore(this.statistic, snapshot);
      const { layout, order } = alignFeatures(features, found, summary !== undefined);
      return () => {
        // The first one also settles the axes that the user left open.
        if (summary && !features.isSettled && features.featureAxis === undefined) {
          features.featureAxis = layout.featureAxis;
        }
        features.adopt(layout, summary !== undefined);
        const ordered = summary && order ? this.statistic.reorder(summary, order) : summary;
        if (ordered) aggregate.merge(ordered, snapshot.count, this.now(), snapshot.decayedAt);
        this.keep(key, aggregate);
      };
    });
  }
}
