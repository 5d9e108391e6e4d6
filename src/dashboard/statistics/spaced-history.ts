const MOST_STEPS = 96;
const FEWEST_STEPS = 4;

interface AtStep<Item> {
  readonly step: number;
  readonly item: Item;
}

/** Evenly spaced items of a statistic, and the latest, in bounded memory. An item's `size` is about how many numbers it holds. */
export class SpacedHistory<Item extends { readonly size: number }> {
  /** How many were added. */
  total = 0;
  private kept: AtStep<Item>[] = [];
  private latest: AtStep<Item> | undefined;
  private stride = 1;

  get all(): readonly AtStep<Item>[] {
    return this.latest === undefined || this.latest === this.kept.at(-1) ? this.kept : [...this.kept, this.latest];
  }

  /** `budget` is how many numbers it may keep. */
  add(step: number, item: Item, budget: number): void {
    this.latest = { step, item };
    if (this.total++ % this.stride === 0) this.kept.push(this.latest);
    const capacity = Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, budget / item.size));
    while (this.kept.length > capacity) {
      this.kept = this.kept.filter((_, index) => index % 2 === 0);
      this.stride *= 2;
    }
  }

  cutFrom(step: number): void {
    this.kept = this.kept.filter((kept) => kept.step < step);
    this.latest = undefined;
    if (this.kept.length <= 1) this.stride = 1;
    this.total = this.kept.length * this.stride;
  }
}
