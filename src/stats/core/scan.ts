import { within } from '../../checks/index.js';
import type { Mirrored } from './meter.js';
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
export class Scan<State extends Summary, Snapshot extends SnapshotBase> implements Accumulator<Mirrored<Snapshot>> {
  readonly tally: Tally<State, Snapshot>;
  private readonly stamp: { origin: string; run: Run; position: number };

  constructor(
    private readonly statistic: Statistic<State, Snapshot>,
    settings: Settings,
  ) {
    this.tally = new Tally(statistic, settings);
    const checkpoints = within('resumeFrom', () => this.resume(settings.resumeFrom));
    this.stamp = { origin: settings.origin ?? randomOrigin(), run: startRun(checkpoints), position: 0 };
  }

  private resume(stats: unknown): SnapshotBase[] {
    if (stats === undefined) return [];
    this.tally.absorb(stats);
    const checkpoints = snapshotsIn(stats).map(([, snapshot]) => snapshot);
    const { resetKey } = this.tally.meter;
    const lastKey = checkpoints[0]?.run?.resetKey;
    if (resetKey !== undefined && lastKey !== undefined) resetKey.current = lastKey;
    return checkpoints;
  }

  next(input: unknown, index: number): Mirrored<Snapshot> | undefined {
    const { meter } = this.tally;
    if (typeof input === 'number' && meter.single !== undefined && meter.isBare) {
      const { total, layout } = meter.single.add(input, undefined, undefined);
      this.stamp.position = index;
      return this.statistic.snapshot(total, layout, this.stamp);
    }
    return meter.add(input) === undefined ? undefined : this.snapshot(index);
  }

  snapshot(position: number): Mirrored<Snapshot> {
    const { stamp } = this;
    const { resetKey } = this.tally.meter;
    if (resetKey !== undefined && resetKey.current !== stamp.run.resetKey) {
      const { order, started, ancestors } = stamp.run;
      stamp.run = { order, started, ancestors, ...(isStorable(resetKey.current) && { resetKey: resetKey.current }) };
    }
    stamp.position = position;
    return this.tally.snapshot(stamp);
  }

  reset(): void {
    this.tally.meter.reset();
  }
}
