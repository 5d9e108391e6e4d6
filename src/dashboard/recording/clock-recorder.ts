import type { ClockKind, PointSeries } from '../series/index.js';
import type { ClockSource } from './updates.js';

/** Records the epoch and the time of the metrics that are logged together, at the steps where they change. */
export class ClockRecorder {
  readonly id: number;
  private readonly knots: { [Kind in ClockKind]?: PointSeries } = {};
  private readonly latest = { epoch: -Infinity, time: -Infinity };
  private position = -Infinity;

  constructor(
    private readonly recording: { clocks: number; addSeries(of: ClockSource): { record: PointSeries } | undefined },
  ) {
    this.id = recording.clocks++;
  }

  tick(position: number, epoch: number | undefined, time: number | undefined): void {
    if (position < this.position) this.cutFrom(position);
    this.position = position;
    // An axis cannot go back, though a machine's clock may.
    if (epoch !== undefined && epoch > this.latest.epoch) this.add('epoch', epoch);
    if (time !== undefined && time > this.latest.time) this.add('time', time);
  }

  private add(kind: ClockKind, value: number): void {
    this.knots[kind] ??= this.recording.addSeries({ clock: this.id, kind })?.record;
    this.knots[kind]?.add(this.position, value);
    this.latest[kind] = value;
  }

  cutFrom(position: number): void {
    for (const kind of ['epoch', 'time'] as const) {
      const knots = this.knots[kind];
      knots?.cutFrom(position);
      this.latest[kind] = knots?.history.lastValue ?? -Infinity;
    }
  }
}
