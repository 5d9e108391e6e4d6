// What a step that goes back means is decided here alone, for best values as for charts.
import { mayCountOwnSteps } from './metric-names.js';

const MOST_EPOCHS = 65_536;

/** Whatever is kept of a series. */
export interface Cuttable {
  /** Forgets what is at `step` and after. */
  cutFrom(step: number): void;
}

/** One metric or statistic of a run, in one phase. Its fields are for its logger. */
export class Series<Record extends Cuttable = Cuttable> {
  logger: Logger | undefined;
  first = Infinity;
  /** Its last step, or the one that it was cut at. */
  reach = -Infinity;
  isCut = false;
  epoch: number | undefined;
  sitting = 0;
  /** Whether it has been behind the others, as one that counts epochs is beside one that counts batches. */
  lags = false;
  readonly leads: boolean;

  constructor(
    name: string,
    readonly record: Record,
  ) {
    this.leads = !mayCountOwnSteps(name);
  }

  cutFrom(step: number): void {
    if (this.reach < step) return;
    this.record.cutFrom(step);
    this.reach = step;
    this.isCut = true;
    if (step <= this.first) this.first = Infinity;
  }
}

/**
 * One writer of a run, through all its sittings. A step that goes back is a restart, which replaces what it went back
 * over, unless a new epoch begins with it: steps that start over in each epoch run on instead.
 */
export class Logger {
  /** How often a step has gone back. */
  restarts = 0;
  private readonly members = new Set<Series>();
  /** From `epochs[i]` on, `offsets[i]` is added to each step. */
  private readonly epochs: number[] = [];
  private readonly offsets: number[] = [];
  private furthest = -Infinity;
  private sitting = 0;

  /** A metric that two loggers of a run both have is taken from the one with the lower `rank`. */
  constructor(private readonly rank = 0) {}

  /** The step for the next value of a series, which is cut to make room, or `undefined` if another logger has it. */
  place(series: Series, step: number, epoch: number | undefined): number | undefined {
    if (series.logger !== this && !this.adopt(series)) return undefined;
    let known = this.epochs.length;
    if (epoch !== undefined) while (known > 0 && this.epochs[known - 1] > epoch) known--;
    let position = known === 0 ? step : step + this.offsets[known - 1];
    if (position < series.reach) {
      const isNewEpoch = epoch !== undefined && epoch > (series.epoch ?? Infinity) && epoch !== this.epochs[known - 1];
      this.epochs.length = this.offsets.length = known;
      if (isNewEpoch) position = this.startEpoch(epoch, step, series);
      else this.goBack(series, position);
    } else if (series.sitting !== this.sitting) {
      series.cutFrom(position);
    }
    if (position < this.furthest) series.lags = true;
    else if (series.leads) this.furthest = position;
    if (position < series.first) series.first = position;
    series.reach = position;
    series.isCut = false;
    series.sitting = this.sitting;
    series.epoch = epoch ?? series.epoch;
    return position;
  }

  /** The writer has started anew, as with another file. A step that comes again then replaces its value. */
  beginSitting(): void {
    this.sitting++;
  }

  /** The writer says that it starts again at `step`, perhaps with other metrics. That tells nothing within an epoch. */
  restartAt(step: number): void {
    if (this.epochs.length > 0) return;
    for (const series of this.members) series.cutFrom(step);
    this.furthest = Math.min(this.furthest, step);
  }

  /** The series gets no more values. */
  forget(series: Series): void {
    this.members.delete(series);
  }

  private adopt(series: Series): boolean {
    if (series.logger && series.logger.rank <= this.rank) return false;
    if (series.logger?.members.delete(series)) series.cutFrom(-Number.MAX_VALUE);
    series.logger = this;
    series.sitting = this.sitting;
    series.lags = false;
    this.members.add(series);
    return true;
  }

  private startEpoch(epoch: number, step: number, series: Series): number {
    const position = Math.max(series.reach, this.furthest) + (step > 0 ? step : 1);
    if (this.epochs.length === MOST_EPOCHS) {
      for (const list of [this.epochs, this.offsets]) list.splice(0, MOST_EPOCHS / 2);
    }
    this.epochs.push(epoch);
    this.offsets.push(position - step);
    return position;
  }

  // A rare metric such as val_loss may never go back itself, so it is cut with those whose steps it has kept up with.
  // One that lags counts steps of its own, and goes only when a new sitting starts the run from the top.
  private goBack(series: Series, position: number): void {
    if (series.lags || series.isCut || !series.leads) return series.cutFrom(position);
    const isRerun = series.sitting !== this.sitting && position <= series.first;
    for (const other of this.members) {
      if (isRerun && other.sitting !== this.sitting) other.cutFrom(-Number.MAX_VALUE);
      else if (!other.lags) other.cutFrom(position);
    }
    this.furthest = position;
    this.restarts++;
  }
}
