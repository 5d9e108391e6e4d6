import { BUCKET_SIZE, History, snapshotPicture, type TimedSeries } from '../../../src/charting/index.js';
import type { Snapshot } from '../../../src/statistics/index.js';
import type { SeriesUpdate, Source, StreamUpdate, Update } from './updates.js';

export const MOST_SERIES = 4096;
const BUCKETS_IN_ALL = 131_072;
const MOST_BUCKETS = 2048;
const FEWEST_BUCKETS = 128;

export interface RecordedSeries extends TimedSeries {
  readonly of: SeriesUpdate['of'];
}

export interface RecordedSnapshot {
  readonly id: number;
  readonly of: Source;
  latest: Snapshot;
  /** Made when a view first asks, as most snapshots are replaced before that. */
  update?: Update;
}

/** The bounded history of all streams. It keeps no queue: each view asks for what has changed since it last looked. */
export class Recording {
  readonly streams = new Map<string, StreamUpdate>();
  private readonly id = Math.random().toString(36).slice(2);
  private readonly series: RecordedSeries[] = [];
  private readonly snapshots: RecordedSnapshot[] = [];
  private capacity = MOST_BUCKETS;

  constructor(private readonly title = 'rxjs-metrics') {}

  /** A snapshot takes the room of a series. */
  hasRoomFor(series: number): boolean {
    return this.series.length + this.snapshots.length + series <= MOST_SERIES;
  }

  addSeries(of: RecordedSeries['of']): RecordedSeries {
    const series = { of, history: new History(this.capacity) };
    if (this.series.push(series) * this.capacity > BUCKETS_IN_ALL && this.capacity > FEWEST_BUCKETS) {
      this.capacity /= 2;
      for (const { history } of this.series) history.shrink(this.capacity);
    }
    return series;
  }

  addSnapshot(of: Source, latest: Snapshot): RecordedSnapshot {
    const snapshot = { id: this.snapshots.length, of, latest };
    this.snapshots.push(snapshot);
    return snapshot;
  }

  /** Gives a view's own function for the changes since its last call. It may pause between them for any time. */
  follow(): () => Generator<Update, void> {
    const { id: recording, title, streams, series, snapshots } = this;
    const sent = new WeakSet<Update>();
    const seen: { version: number; rewrites: number; length: number }[] = [];
    const start: Update = { type: 'start', recording, title };
    function* once(update: Update): Generator<Update, void> {
      if (sent.has(update)) return;
      sent.add(update);
      yield update;
    }
    return function* () {
      yield* once(start);
      // A series that is added during a pause waits for the next call, so that its stream and snapshot come first.
      const known = series.slice();
      for (const stream of streams.values()) yield* once(stream);
      for (const snapshot of snapshots) yield* once((snapshot.update ??= toUpdate(snapshot)));
      for (const [id, { of, history }] of known.entries()) {
        const { version, rewrites, length } = history;
        if (seen[id]?.version === version) continue;
        // The last bucket may have grown since.
        const kept = seen[id]?.rewrites === rewrites ? Math.max(0, seen[id].length - 1) : 0;
        seen[id] = { version, rewrites, length };
        yield { type: 'series', id, of, kept, buckets: history.buckets.slice(kept * BUCKET_SIZE) };
      }
    };
  }
}

function toUpdate({ id, of, latest }: RecordedSnapshot): Update {
  const count = Number.isFinite(latest.count) ? latest.count : null;
  try {
    return { type: 'snapshot', id, of, count, skipped: latest.skipped, picture: snapshotPicture(latest) };
  } catch (error) {
    // This runs in a timer, where a damaged snapshot would end the training's process.
    return { type: 'stream', name: of.stream, state: 'failed', message: `${of.name}: ${String(error)}` };
  }
}
