// The engine of a statistic that gives snapshots, and also takes them.
import { typeError, within, withinKey } from '../checks/index.js';
import { sizeOf } from '../tensor/index.js';
import type { Aggregate } from './aggregate.js';
import { emptyRecord, toPlaceholder } from './empty-record.js';
import { Engine } from './engine.js';
import { fadingNonFinite } from './fading.js';
import { alignFeatures } from './features.js';
import type { Settings } from './options.js';
import { restore, takeSnapshot } from './restore.js';
import type { Retention } from './retention.js';
import { newestOf, randomOrigin, startRun } from './run.js';
import { snapshotsIn, timed, type KeyedSnapshot, type Run, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';
import { withEffectiveCount } from './effective-count.js';
import { timingOf } from './forgetting.js';

/** An engine that is handed its inputs and their weights. Its snapshots have no origin, unless `stampOf` gives one. */
export function snapshotEngine<State extends Summary, Snapshot extends SnapshotBase, Data>(
  statistic: Statistic<State, Snapshot, Data>,
  settings: Settings,
  stampOf?: () => Stamp,
): Engine<State, Data, Snapshot> {
  return createEngine(withEffectiveCount(statistic), settings, stampOf);
}

function createEngine<State extends Summary, Snapshot extends SnapshotBase, Data>(
  arithmetic: Statistic<State, Snapshot, Data>,
  settings: Settings,
  stampOf?: () => Stamp,
): Engine<State, Data, Snapshot> {
  const statistic = settings.decay === undefined ? arithmetic : fadingNonFinite(arithmetic);
  const timing = timingOf(settings);
  // Statistics come in many shapes, which makes their methods slow to look up for each number.
  const snapshots = { snapshot: statistic.snapshot, snapshotOfNumbers: statistic.snapshotOfNumbers };
  function present({ features: { layout }, retention }: Aggregate<Retention<State, Data>>): Snapshot {
    const summary = retention.total ?? statistic.empty(sizeOf(layout.shape));
    const snapshot = takeSnapshot(snapshots, summary, layout, stampOf?.());
    return timing === undefined ? snapshot : timed(snapshot, timing, retention.asOf);
  }
  const presentNoGroups =
    stampOf && ((asOf: number) => emptyRecord(stampOf(), timing?.duration === undefined ? undefined : asOf));
  return new Engine(statistic, settings, { present, presentNoGroups });
}

const isStorable = (key: unknown): key is Run['resetKey'] =>
  typeof key === 'string' || typeof key === 'boolean' || Number.isFinite(key);

/** One run of a statistic: it goes on from `resumeFrom`, and stamps its snapshots so that they merge safely. */
export function startScan<State extends Summary, Snapshot extends SnapshotBase, Data>(
  statistic: Statistic<State, Snapshot, Data>,
  settings: Settings,
): Engine<State, Data, Snapshot> {
  const { resumeFrom = {}, origin = randomOrigin(), groupBy, resetOn } = settings;
  const isUnweighted = (settings.weight ?? settings.decay ?? settings.resumeFrom) === undefined;
  const engine = createEngine(isUnweighted ? statistic : withEffectiveCount(statistic), settings, updateStamp);
  within('resumeFrom', () => {
    checkGrouping(resumeFrom, groupBy !== undefined);
    addSnapshots(engine, resumeFrom);
  });
  const checkpoints = snapshotsIn(toPlaceholder(resumeFrom));
  const run: Run = { ...startRun(checkpoints.map(([, snapshot]) => snapshot)), ...(groupBy && { grouped: true }) };
  const stamp = { origin, run, position: 0 };
  if (typeof resetOn === 'function' && checkpoints.length > 0) {
    engine.resetKey = newestOf(checkpoints).run?.resetKey ?? engine.resetKey;
  }

  function updateStamp(): Stamp {
    stamp.position = engine.position;
    if (typeof resetOn !== 'function') return stamp;
    const resetKey = isStorable(engine.resetKey) ? engine.resetKey : undefined;
    if (resetKey !== stamp.run.resetKey) stamp.run = resetKey === undefined ? run : { ...run, resetKey };
    return stamp;
  }
  return engine;
}

/** Adds a snapshot, or a record of them, to what `snapshotEngine` made. A record by key is added whole, or not at all. */
export function addSnapshots<State extends Summary, Data>(engine: Engine<State, Data, unknown>, stats: unknown): void {
  const statistic = engine.statistic as Statistic<State, SnapshotBase, Data>;

  /** Checks one snapshot, and gives the function that adds it. */
  const prepare = ([key, snapshot]: KeyedSnapshot): (() => void) =>
    withinKey(key, () => {
      const aggregate = engine.aggregateFor(key);
      const { features, retention } = aggregate;
      const { layout: found, summary } = restore(statistic, snapshot);
      const { layout, order } = alignFeatures(features, found, summary !== undefined);
      return () => {
        // The first one also settles the axes that the user left open.
        if (summary && !features.isSettled && features.featureAxis === undefined) {
          features.featureAxis = layout.featureAxis;
        }
        features.adopt(layout, summary !== undefined);
        engine.keep(key, aggregate);
        if (summary === undefined) return;
        const ordered = order ? statistic.reorder(summary, order) : summary;
        const { count: samples, asOf } = snapshot;
        retention.merge!({ summary: ordered, features: sizeOf(layout.shape), samples, asOf }, engine.now());
      };
    });

  const entries = snapshotsIn(stats);
  if (engine.settings.groupBy === undefined) {
    for (const add of entries.map(prepare)) add();
  } else {
    engine.checkRoom(entries.map(([key]) => key));
    // Each group must fit those before it.
    for (const entry of entries) prepare(entry)();
  }
}

function checkGrouping(checkpoint: unknown, isGrouped: boolean): void {
  const [entry] = snapshotsIn(checkpoint);
  if (entry === undefined) return;
  const [key, { run }] = entry;
  if (isGrouped && key === undefined) {
    throw typeError('expected a record by group, as groupBy is set, got one snapshot; give it as {[group]: snapshot}');
  }
  if (!isGrouped && key !== undefined && run?.grouped) {
    throw typeError(
      'expected statistics without groups, got a record by group; set groupBy as in the run that made it',
    );
  }
}
