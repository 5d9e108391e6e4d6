import { countUpTo } from './points.js';

/** Whatever a stream records along its steps. */
interface Rewindable {
  /** −Infinity while it is empty. */
  readonly lastStep: number;
  /** Forgets what is at `step` and after. */
  cutFrom(step: number): void;
}

/** A record of a stream, with what its timeline remembers of its last point. */
export interface Timed<Record extends Rewindable = Rewindable> {
  readonly record: Record;
  epoch?: number;
  /** The one that was first to reach the step of that point. */
  leader?: Timed;
}

const MOST_EPOCHS = 65_536;

/** Places the points of one stream along the steps, through resumed runs and steps that restart each epoch. */
export class Timeline {
  /** How often a step has gone back. */
  rewinds = 0;
  private readonly members = new Set<Timed>();
  /** From `epochs[i]` on, `offsets[i]` is added to each step. */
  private readonly epochs: number[] = [];
  private readonly offsets: number[] = [];
  private leader: Timed | undefined;
  private position = NaN;

  get isEmpty(): boolean {
    return [...this.members].every(({ record }) => record.lastStep === -Infinity);
  }

  /** Gives the position for the member's next point, having cut whatever that point replaces. */
  place(member: Timed, step: number, epoch: number | undefined): number {
    const known = epoch === undefined ? this.epochs.length : countUpTo(this.epochs, epoch);
    let position = known === 0 ? step : step + this.offsets[known - 1];
    if (position < member.record.lastStep) {
      const isNewEpoch = epoch !== undefined && epoch > (member.epoch ?? Infinity) && epoch !== this.epochs[known - 1];
      this.epochs.length = this.offsets.length = known;
      if (isNewEpoch) position = this.startEpoch(epoch, step, member);
      else this.resumeAt(position, member);
    }
    if (position !== this.position) this.leader = member;
    this.position = position;
    if (member.leader === undefined) this.members.add(member);
    member.leader = this.leader;
    member.epoch = epoch ?? member.epoch;
    return position;
  }

  /** For a stream that starts again, perhaps with other metrics: cuts every member, unless steps count within epochs. */
  restartAt(step: number): void {
    if (this.epochs.length > 0) return;
    this.rewinds += 1;
    for (const { record } of this.members) record.cutFrom(step);
  }

  private startEpoch(epoch: number, step: number, member: Timed): number {
    const position = Math.max(member.record.lastStep, this.position) + (step > 0 ? step : 1);
    if (this.epochs.length === MOST_EPOCHS) {
      for (const list of [this.epochs, this.offsets]) list.splice(0, MOST_EPOCHS / 2);
    }
    this.epochs.push(epoch);
    this.offsets.push(position - step);
    return position;
  }

  // A rare metric such as val_loss may never go back itself, so it is cut with the series whose steps it shares. One
  // that counts steps of its own, as event files allow, has another leader and is left whole.
  private resumeAt(position: number, resumed: Timed): void {
    this.rewinds += 1;
    for (const { record, leader } of this.members) {
      if (leader === resumed || leader === resumed.leader) record.cutFrom(position);
    }
  }
}
