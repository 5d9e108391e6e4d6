import { BUCKET_SIZE, coarsen } from '../series/index.js';
import type { LayerHistory } from '../layers/layer-history.js';
import { nameSeries, summarizeRun, type RunValues } from '../../runs/run-summary.js';
import { BUCKETS_IN_ALL, type Recording } from './recording.js';
import type { RecordedSeries, RecordedStatistic } from './stream-recorder.js';
import type { SnapshotUpdate, Update } from './updates.js';

const FEWEST_BUCKETS_SENT = 4;

/** Made when a view first asks, as most snapshots are replaced before that, and shared by all views. */
const pictured = /* @__PURE__ */ new WeakMap<RecordedStatistic, { version: number; update: SnapshotUpdate }>();

/** An error rate that stays or rises is no fault of a training. Only a loss that blows up shows that there is one. */
function asService(values: RunValues): RunValues {
  return values.diverged && /loss/i.test(values.diverged.metric) ? values : { ...values, diverged: null, findings: [] };
}

/** What one view has been told of a recording. */
export class Follower {
  private hasStarted = false;
  private readonly sent = new WeakSet<Update>();
  private readonly summarized = new Map<string, { version: number; isRunning: boolean; names: string }>();
  private readonly looked = new WeakMap<LayerHistory, number>();
  private readonly seen = new WeakMap<RecordedSeries, { version: number; rewrites: number; length: number }>();

  constructor(private readonly recording: Recording) {}

  /** The changes since the last call. A view may pause between them for any time. */
  *changes(): Generator<Update, void> {
    const { id, title, ring, streams, series } = this.recording;
    if (!this.hasStarted) {
      this.hasStarted = true;
      yield { type: 'start', recording: id, title, now: Date.now(), budget: ring.budget };
    }
    // A series that is added during a pause waits for the next call, so that its stream comes first.
    const known = series.length;
    for (const { update } of streams.values()) yield* this.once(update);
    yield* this.summaries();
    yield* this.series(known);
    for (const [id, statistic] of this.recording.statistics.entries()) yield* this.snapshot(id, statistic);
    yield* this.layers();
  }

  private *once(update: Update): Generator<Update, void> {
    if (this.sent.has(update)) return;
    this.sent.add(update);
    yield update;
  }

  private *layers(): Generator<Update, void> {
    for (const [run, { layers }] of this.recording.streams) {
      if (layers.version === (this.looked.get(layers) ?? 0)) continue;
      this.looked.set(layers, layers.version);
      yield { type: 'layers', run, looks: layers.looks };
    }
  }

  private *summaries(): Generator<Update, void> {
    const streams = Array.from(this.recording.streams, ([run, recorder]) => ({
      run,
      recorder,
      version: recorder.version,
      isRunning: recorder.isRunning,
    }));
    const isKnown = ({ run, version, isRunning }: (typeof streams)[number]): boolean =>
      this.summarized.get(run)?.version === version && this.summarized.get(run)?.isRunning === isRunning;
    if (streams.every(isKnown)) return;
    const allSeries = nameSeries(streams.map(({ recorder }) => recorder.summarizers()));
    for (const [index, series] of allSeries.entries()) {
      const { run, recorder, version, isRunning } = streams[index];
      // A new phase in one run renames that metric in the others.
      const names = series.map(({ metric }) => metric).join();
      if (isKnown(streams[index]) && this.summarized.get(run)?.names === names) continue;
      this.summarized.set(run, { version, isRunning, names });
      const values = summarizeRun(series, isRunning, recorder.layers.findings);
      yield {
        type: 'summary',
        run,
        ...(recorder.update.service ? asService(values) : values),
        lastAt: recorder.lastAt,
      };
    }
  }

  private *series(count: number): Generator<Update, void> {
    const most = Math.max(FEWEST_BUCKETS_SENT, Math.floor(BUCKETS_IN_ALL / count));
    for (let id = 0; id < count; id++) {
      const series = this.recording.series[id];
      const { of, record } = series;
      const seen = this.seen.get(series);
      const { version, rewrites, length, buckets } = record.history;
      if (seen?.version === version) continue;
      // The last bucket may have grown since.
      const kept = seen?.rewrites === rewrites ? Math.max(0, seen.length - 1) : 0;
      this.seen.set(series, { version, rewrites, length: length > most ? 0 : length });
      if (length > most) yield { type: 'series', id, of, kept: 0, buckets: coarsen(buckets, most) };
      else yield { type: 'series', id, of, kept, buckets: buckets.slice(kept * BUCKET_SIZE) };
    }
  }

  private *snapshot(id: number, statistic: RecordedStatistic): Generator<Update, void> {
    const { of, latest, record } = statistic;
    if (pictured.get(statistic)?.version !== record.version) {
      let update: SnapshotUpdate = { type: 'snapshot', id, of, ...latest };
      try {
        update = { ...update, picture: this.recording.pictureOf(statistic, {}) };
      } catch (error) {
        // This runs in a timer, where a damaged snapshot would end the training's process.
        const stream = this.recording.stream(of.stream);
        stream.setState('failed', `${of.name}: ${String(error)}`);
      }
      pictured.set(statistic, { version: record.version, update });
    }
    yield* this.once(pictured.get(statistic)!.update);
  }
}
