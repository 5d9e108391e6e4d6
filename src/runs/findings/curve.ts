const MOST_LEVELS = 64;
const OPENING_LENGTH = 8;

/** The mean of a stretch of a curve, and the step at which it starts. */
export interface Level {
  readonly step: number;
  readonly value: number;
}

/** The values in a row that a curve now ends with, from the `first` at `step`. */
interface Streak {
  readonly step: number;
  readonly first: number;
  length: number;
}

/** `far` of its values are above the ceiling or not finite, and `near` are on their way back. */
interface BlowUp {
  readonly step: number;
  peak: number;
  far: number;
  near: number;
}

/** The shape of one metric's curve, in bounded memory and constant time for each value. */
export class Curve {
  /** The first finite values. */
  readonly opening: Level[] = [];
  /** Stretches of `stride` finite values each. */
  levels: Level[] = [];
  stride = 1;
  nonFinite: Streak | undefined;
  /** The longest streak of NaN that a number followed. Some trainers log NaN on the steps that skip validation. */
  longestGap = 0;
  /** One that has not passed. */
  blownUp: BlowUp | undefined;
  /** A finite value above this has blown up. */
  ceiling = Infinity;
  lastFiniteStep = -Infinity;
  private lastStep = -Infinity;
  private sum = 0;
  private summed = 0;
  private sumStep = 0;

  /** The finite values. */
  get count(): number {
    return this.levels.length * this.stride + this.summed;
  }

  /** Says whether the value is worth a new look at the curve. A step that goes back replaces what it goes over. */
  add(step: number, value: number): boolean {
    if (step < this.lastStep) this.rewind(step);
    this.lastStep = step;
    if (!Number.isFinite(value)) {
      (this.nonFinite ??= { step, first: value, length: 0 }).length++;
      if (this.blownUp) this.blownUp.far++;
      // At ever longer intervals, once it is more than a gap.
      return Number.isInteger(Math.log2(this.nonFinite.length - 2 * this.longestGap));
    }
    if (this.nonFinite) this.longestGap = Math.max(this.longestGap, this.nonFinite.length);
    this.nonFinite = undefined;
    this.lastFiniteStep = step;

    if (value > this.ceiling || this.blownUp) this.followBlowUp(step, value);
    if (this.opening.length < OPENING_LENGTH && !this.blownUp) {
      this.opening.push({ step, value });
      this.ceiling = ceilingOf(this.opening);
    }
    if (this.summed++ === 0) this.sumStep = step;
    this.sum += value;
    if (this.summed < this.stride) return this.blownUp !== undefined;
    this.closeLevel();
    return true;
  }

  private followBlowUp(step: number, value: number): void {
    const blowUp = (this.blownUp ??= { step, peak: value, far: 0, near: 0 });
    blowUp.peak = Math.max(blowUp.peak, value);
    if (value > this.ceiling) blowUp.far++;
    else if (++blowUp.near > 1 || value <= this.opening[0].value) this.blownUp = undefined;
  }

  private closeLevel(): void {
    const { levels } = this;
    levels.push({ step: this.sumStep, value: this.sum / this.stride });
    this.sum = this.summed = 0;
    if (levels.length < MOST_LEVELS) return;
    this.levels = levels
      .filter((_, place) => place % 2 === 0)
      .map(({ step, value }, pair) => ({ step, value: value / 2 + levels[2 * pair + 1].value / 2 }));
    this.stride *= 2;
  }

  private rewind(step: number): void {
    const isKept = (part: { step: number }): boolean => part.step < step;
    // The last level that starts before the step may run past it.
    this.levels = this.levels.filter(isKept).slice(0, this.stride > 1 ? -1 : undefined);
    if (this.levels.length === 0) this.stride = 1;
    this.opening.length = this.opening.filter(isKept).length;
    this.ceiling = ceilingOf(this.opening);
    this.sum = this.summed = 0;
    this.nonFinite = this.blownUp = undefined;
    this.lastFiniteStep = Math.min(this.lastFiniteStep, step);
  }
}

/** The fewer the values to go by, the more room: the loss of one small batch may be near 0 by luck. */
function ceilingOf(opening: readonly Level[]): number {
  const sizes = opening.map(({ value }) => Math.abs(value)).filter((size) => size > 0);
  // A rise that has not ended yet may be the start of the blow-up itself.
  while (sizes.length > 1 && sizes.at(-1)! > sizes.at(-2)!) sizes.pop();
  if (sizes.length === 0) return Infinity;
  const size = Math.max(...sizes);
  if (sizes.length === 1) return Math.min(1e4 * size, 100 * Math.max(1, size));
  return (sizes.length === 2 ? 100 : 20) * size;
}
