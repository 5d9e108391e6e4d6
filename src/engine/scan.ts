import { within } from '../checks/index.js';
import type { Mirrored } from './by-key.js';
import type { Settings } from './options.js';
import { randomOrigin, startRun } from './run.js';
import { snapshotsIn, type Run, type SnapshotBase } from './snapshot.js';
import type { Statistic, Summary } from './statistic.js';
import { Tally } from './tally.js';

/** The state of one subscription to an operator: a result for each input, or `undefined` for none. */
export interface Accumulator<Output> {
  next(input: unknown, index: number): Output | undefined;
  reset(): void;
}

const isStorable = (key: unknown): key is Run['resetKey'] =>
  typeof key === 'string' || typeof key === 'boolean' || Number.isFinite(key);

/** One run of a statistic: it goes on from `resumeFrom`, and stamps its snapshots so that they merge safely. */
export class Scan<State extends Summary, Snapshot extends SnapshotBase>
  extends Tally<State, Snapshot>
  implements Accumulator<Mirrored<Snapshot>>
{
  private readonly stamp: { origin: string; run: Run; position: number };

  constructor(statistic: Statistic<State, Snapshot>, settings: Settings) {
    super(statistic, settings);
    const { resumeFrom = {}, origin = randomOrigin() } = settings;
    within('resumeFrom', () => this.absorb(resumeFrom));
    const checkpoints = snapshotsIn(resumeFrom).map(([, snapshot]) => snapshot);
    this.stamp = { origin, run: startRun(checkpoints), position: 0 };
    const { resetKey } = this.meter;
    if (resetKey) resetKey.current = checkpoints[0]?.run?.resetKey ?? resetKey.current;
  }

  next(input: unknown, index: number): Mirrored<Snapshot> | undefined {
    const { meter } = this;
    if (typeof input === 'number' && meter.single !== undefined && meter.isBare) {
      const { total, layout } = meter.single.add(input, undefined, undefined);
      this.stamp.position = index;
      return this.statistic.snapshot(total, layout, this.stamp);
    }
    return meter.add(input) === undefined ? undefined : this.snapshotAt(index);
  }

  snapshotAt(position: number): Mirrored<Snapshot> {
    const { stamp } = this;
    const { resetKey } = this.meter;
    if (resetKey !== undefined && resetKey.current !== stamp.run.resetKey) {
      const { order, started, ancestors } = stamp.run;
      stamp.run = { order, started, ancestors, ...(isStorable(resetKey.current) && { resetKey: resetKey.current }) };
    }
    stamp.position = position;
    return this.snapshot(stamp);
  }

  reset(): void {
    this.meter.reset();
  }
}
