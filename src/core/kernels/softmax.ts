import * as binary from './generated/binary.js';
import { Part, Roots, Size, Sums } from './memory-map.js';
import { workspaceFor, type Simd, type Workspace } from './workspace.js';

let roots: Float64Array | undefined;

/**
 * The softmax of one row of logits after another. Its sums leave out the top class and are taken relative to the
 * runner-up, so no probability is rounded to 0 or 1 before its logarithm is known.
 */
export class Softmax {
  /** The first class with the highest logit. */
  top = 0;
  topProbability = 0;
  /** Whether a logit was +∞. */
  isCertain = false;

  private logits: Float64Array = new Float64Array(0);
  private start = 0;
  private highest = 0;
  private runnerUp = 0;
  /** exp(logit − runnerUp) for each class, and 0 for the top one; then their sum and the sum of their squares. */
  private readonly powers: Float64Array;
  private sum = 0;
  private squares = 0;
  /** exp(runnerUp − highest) */
  private gap = 0;

  /** Chosen by the number of classes alone, so that a sample's result does not depend on its batch. */
  private readonly workspace: Workspace;
  private readonly exponentiate: Simd['exponentiate'] | undefined;

  constructor(private readonly width: number) {
    this.powers = new Float64Array(width);
    this.workspace = workspaceFor(width);
    this.exponentiate = this.workspace.simdFor(binary.exponentiate);
  }

  /** Takes the row of `logits` from `start` on, which it may overwrite. False if it has a NaN, or only −∞. */
  read(logits: Float64Array, start: number): boolean {
    this.logits = logits;
    this.start = start;
    this.findTop();
    this.isCertain = this.highest === Infinity;
    if (this.isCertain) {
      // The classes at +∞ share all the probability.
      for (let at = start; at < start + this.width; at++)
        logits[at] = logits[at] === Infinity ? 0 : logits[at] - Infinity;
      this.findTop();
    }
    const shift = this.runnerUp === -Infinity ? 0 : this.runnerUp;
    if (this.exponentiate === undefined) this.sumPowers(shift);
    else this.sumPowersBy(this.exponentiate, shift);
    this.gap = Math.exp(this.runnerUp - this.highest);
    this.topProbability = 1 / (1 + this.gap * this.sum);
    return this.highest > -Infinity && !Number.isNaN(this.sum);
  }

  /** −log of a class's probability. */
  lossOf(index: number): number {
    return this.highest - this.logits[this.start + index] + Math.log1p(this.gap * this.sum);
  }

  /** The squared distance of the probabilities from a certain `target`. */
  squaredErrorOf(target: number): number {
    const unit = this.gap * this.topProbability;
    if (target === this.top) return unit ** 2 * (this.squares + this.sum ** 2);
    const own = this.powers[target];
    return this.topProbability ** 2 + unit ** 2 * (this.squares - own ** 2) + (1 - unit * own) ** 2;
  }

  logOddsOf(index: number): number {
    if (index === this.top) return this.highest - this.runnerUp - Math.log(this.sum);
    return this.logits[this.start + index] - this.highest - Math.log(1 + this.gap * (this.sum - this.powers[index]));
  }

  private findTop(): void {
    const { logits, start, width } = this;
    let top = 0;
    let highest = logits[start];
    let runnerUp = -Infinity;
    for (let index = 1; index < width; index++) {
      const logit = logits[start + index];
      if (!(logit > runnerUp)) continue;
      runnerUp = Math.min(logit, highest);
      if (logit > highest) {
        highest = logit;
        top = index;
      }
    }
    this.top = top;
    this.highest = highest;
    this.runnerUp = runnerUp;
  }

  /** With 1,000 classes, an evaluation is 2.9 times as fast by this. */
  private sumPowersBy(exponentiate: Simd['exponentiate'], shift: number): void {
    const { logits, start, width, powers, top } = this;
    const { wide } = this.workspace;
    wide.set((roots ??= new Float64Array(Roots.Count).map((_, k) => 2 ** (k / Roots.Count))), Part.Weights);
    this.sum = this.squares = 0;
    for (let first = 0; first < width; first += Size.Tile) {
      const length = Math.min(Size.Tile, width - first);
      wide.set(logits.subarray(start + first, start + first + length), Part.Values);
      // Neither the top class nor what fills the last pair may count.
      wide[Part.Values + length] = -Infinity;
      if (top >= first && top < first + length) wide[Part.Values + top - first] = -Infinity;
      exponentiate(Math.ceil(length / 2), shift);
      powers.set(wide.subarray(Part.Values, Part.Values + length), first);
      this.sum += wide[Part.Slots + Sums.Deviations] + wide[Part.Slots + Sums.Deviations + 1];
      this.squares += wide[Part.Slots + Sums.Squares] + wide[Part.Slots + Sums.Squares + 1];
    }
  }

  private sumPowers(shift: number): void {
    const { logits, start, width, powers, top } = this;
    let sum = 0;
    let squares = 0;
    for (let index = 0; index < width; index++) {
      const power = index === top ? 0 : Math.exp(logits[start + index] - shift);
      powers[index] = power;
      sum += power;
      squares += power * power;
    }
    this.sum = sum;
    this.squares = squares;
  }
}
