import { typeError, within } from '../checks/index.js';
import type { Batch } from '../tensor/index.js';
import { emptyRecord, toStandIn } from './empty-record.js';
import type { Settings } from './options.js';
import type { OneOrRecord } from './output-types.js';
import { newestOf, randomOrigin, startRun } from './run.js';
import { SnapshotEngine } from './snapshot-engine.js';
import { snapshotsIn, type Run, type SnapshotBase } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';

const isStorable = (key: unknown): key is Run['resetKey'] =>
  typeof key === 'string' || typeof key === 'boolean' || Number.isFinite(key);

/** One run of a statistic: it goes on from `resumeFrom`, and stamps its snapshots so that they merge safely. */
export class Scan<State extends Summary, Snapshot extends SnapshotBase, Data = Batch> extends SnapshotEngine<
  State,
  Snapshot,
  Data
> {
  protected override readonly stamp: { origin: string; run: Run; position: number };
  private readonly run: Run;

  constructor(statistic: Statistic<State, Snapshot, Data>, settings: Settings) {
    super(statistic, settings);
    const { resumeFrom = {}, origin = randomOrigin(), groupBy, resetOn } = settings;
    within('resumeFrom', () => {
      checkGrouping(resumeFrom, groupBy !== undefined);
      this.merge(resumeFrom);
    });
    const checkpoints = snapshotsIn(toStandIn(resumeFrom));
    this.run = { ...startRun(checkpoints.map(([, snapshot]) => snapshot)), ...(groupBy && { grouped: true }) };
    this.stamp = { origin, run: this.run, position: 0 };
    if (typeof resetOn === 'function' && checkpoints.length > 0) {
      this.resetKey = newestOf(checkpoints).run?.resetKey ?? this.resetKey;
    }
  }

  override next(input: unknown, index: number): OneOrRecord<Snapshot> | undefined {
    const { single } = this;
    if (single === undefined || !this.isBare || !Number.isFinite(input) || !single.takesNumbers) {
      return super.next(input, index);
    }
    single.addNumber(input as number, 0);
    this.stamp.position = index;
    return this.present(single);
  }

  override output(position: number): OneOrRecord<Snapshot> {
    const { stamp, run } = this;
    const resetKey = isStorable(this.resetKey) ? this.resetKey : undefined;
    if (resetKey !== stamp.run.resetKey) stamp.run = resetKey === undefined ? run : { ...run, resetKey };
    stamp.position = position;
    const output = super.output();
    return run.grouped && this.aggregates.size === 0 ? (emptyRecord(stamp) as Record<string, Snapshot>) : output;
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
