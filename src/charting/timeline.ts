import type { History } from './history.js';
import { countUpTo } from './points.js';

/** A series of a stream, with what its timeline remembers of its last point. */
export interface TimedSeries {
  readonly history: History;
  epoch?: number;
  /** The series that was first to reach the step of that point. */
  leader?: TimedSeries;
}

const MOST_EPOCHS = 65_536;

/** Places the points of one stream's series along the steps, through resumed runs and steps that restart each epoch. */
export class Timeline {
  private readonly series = new Set<TimedSeries>();
  /** From `epochs[i]` on, `offsets[i]` is added to each step. */
  private readonly epochs: number[] = [];
  private readonly offsets: number[] = [];
  private leader: TimedSeries | undefined;
  private position = NaN;

  add(series: TimedSeries, step: number, epoch: number | undefined, value: number): void {
    const known = epoch === undefined ? this.epochs.length : countUpTo(this.epochs, epoch);
    let position = known === 0 ? step : step + this.offsets[known - 1];
    if (position < series.history.lastStep) {
      const isNewEpoch = epoch !== undefined && epoch > (series.epoch ?? Infinity) && epoch !== this.epochs[known - 1];
      this.epochs.length = this.offsets.length = known;
      if (isNewEpoch) position = this.startEpoch(epoch, step, series);
      else this.resumeAt(position, series);
    }
    if (position !== this.position) this.leader = series;
    this.position = position;
    if (series.leader === undefined) this.series.add(series);
    series.leader = this.leader;
    series.epoch = epoch ?? series.epoch;
    series.history.add(position, value);
  }

  private startEpoch(epoch: number, step: number, series: TimedSeries): number {
    const position = Math.max(series.history.lastStep, this.position) + (step > 0 ? step : 1);
    if (this.epochs.length === MOST_EPOCHS) {
      for (const list of [this.epochs, this.offsets]) list.splice(0, MOST_EPOCHS / 2);
    }
    this.epochs.push(epoch);
    this.offsets.push(position - step);
    return position;
  }

  // A rare metric such as val_loss may never go back itself, so it is cut with the series whose steps it shares. One
  // that counts steps of its own, as event files allow, has another leader and is left whole.
  private resumeAt(position: number, resumed: TimedSeries): void {
    for (const series of this.series) {
      if (series === resumed || series.leader === resumed) series.history.cutFrom(position);
    }
  }
}
