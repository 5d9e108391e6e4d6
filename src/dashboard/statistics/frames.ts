import type { Depiction } from './depiction.js';

const MOST_FRAMES = 96;
const FEWEST_FRAMES = 4;

/** The values of a statistic at one step. */
export interface Frame {
  readonly step: number;
  readonly values: NonNullable<Depiction['values']>;
}

/** Evenly spaced distributions of a statistic, and the latest, in bounded memory. */
export class Frames {
  /** How many were added. */
  total = 0;
  private kept: Frame[] = [];
  private latest: Frame | undefined;
  private stride = 1;

  get all(): readonly Frame[] {
    return this.latest === undefined || this.latest === this.kept.at(-1) ? this.kept : [...this.kept, this.latest];
  }

  /** `budget` is how many numbers it may keep. */
  add(frame: Frame, budget: number): void {
    this.latest = frame;
    if (this.total++ % this.stride === 0) this.kept.push(frame);
    const capacity = Math.max(FEWEST_FRAMES, Math.min(MOST_FRAMES, budget / frame.values.size));
    while (this.kept.length > capacity) {
      this.kept = this.kept.filter((_, index) => index % 2 === 0);
      this.stride *= 2;
    }
  }

  cutFrom(step: number): void {
    this.kept = this.kept.filter((frame) => frame.step < step);
    this.latest = undefined;
    if (this.kept.length <= 1) this.stride = 1;
    this.total = this.kept.length * this.stride;
  }
}
