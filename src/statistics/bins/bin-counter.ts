import { BinIndex } from './bin-index.js';
import { Entry, joinTails, listsOf, settleBins, type SharedBins, type Tail } from './shared-bins.js';
import {
  hasBinFor,
  limitBins,
  NO_BINS,
  scaleBins,
  sumOfBins,
  withCopiedWeights,
  type SortedBins,
  type WeightsPerBin,
} from './sorted-bins.js';

/** Of a snapshot. Reading one sorts its tail, and `structuredClone` goes this deep into it. */
const LONGEST_TAIL = 256;

/**
 * Weights by bin, with the fewest bits dropped at which at most `maxBins` (16 or more) bins are occupied. More values
 * never need fewer bits dropped, so any order or split of the same values ends in the same bins.
 *
 * A value either goes straight to its bin, or waits in a tail: while snapshots or copies share the bins, or if its bin
 * is new. Which of the two does not show in the result, not even in its rounding.
 */
export class BinCounter {
  private base = NO_BINS;
  private tail: Tail | undefined = undefined;
  /** The end of the tail, which nothing shares yet. */
  private latest: number[] | undefined = undefined;
  /** The values in those two. */
  private waiting = 0;
  /** No fewer than the bins that they will open. */
  private opening = 0;
  /** Of the keys of `base`. */
  private index: BinIndex | undefined = undefined;
  /** Whether nothing shares the weights of `base`, so that they may be written. */
  private ownsWeights = false;
  /** The same index, while values go straight to those weights. */
  private direct: BinIndex | undefined = undefined;
  private addedSinceShared = 0;
  /** The values since the tail was last taken in, and whether most of those before them opened a bin. */
  private added = 0;
  private areMostNew = false;

  /** `place` is that of its feature or class. */
  constructor(
    readonly maxBins: number,
    readonly weightsPerBin: WeightsPerBin = 1,
    private readonly place = 0,
  ) {}

  get droppedBits(): number {
    return this.base.droppedBits;
  }

  /** Before about so many calls of `add`. */
  expect(values: number): void {
    this.added += values;
    if (this.direct !== undefined || this.areMostNew) return;
    this.addedSinceShared += values;
    // Enough to pay for a copy of the weights, and an index.
    const { length } = this.base.keys;
    if (length > 0 && (this.ownsWeights || this.addedSinceShared > 16 + (length >> 4))) this.addDirectly();
  }

  /** Adds a weight above 0 to one column of the bin of `value`, which may be infinite but not NaN. */
  add(value: number, weight: number, column = 0): void {
    const bin = this.direct === undefined ? -1 : this.direct.find(value);
    if (bin >= 0) this.base.weights[bin * this.weightsPerBin + column] += weight;
    else this.addToTail(value, weight, column);
  }

  /** After `add`, before anything else: at the end of each input, and every few thousand values of a long one. */
  keepToLimit(): void {
    if (this.base.keys.length + this.opening > this.maxBins) this.toSorted();
    else this.keepTailShort();
  }

  /**
   * In place of `keepToLimit`, if all weights are whole and so add up alike at any time. A snapshot's tail may then make
   * its bins wider, and nobody may ask for `droppedBits`.
   */
  keepTailShort(): void {
    if (this.waiting > this.longestTail * Math.max(1, this.base.keys.length >> 10)) this.toSorted();
  }

  merge(other: BinCounter): void {
    // A window joins three tails, which must still be short together.
    if (other.waiting > LONGEST_TAIL / 2) other.toSorted();
    other.freeze();
    if (other.base === NO_BINS && this.ownsWeights) {
      // As after each step of a decay.
      this.expect(other.waiting);
      this.addEach(other.tail);
      return this.keepToLimit();
    }
    if (other.base !== NO_BINS) {
      this.rebase(this.base === NO_BINS ? other.base : sumOfBins(this.base, other.base, this.weightsPerBin));
    }
    this.freeze();
    this.opening = other.base === NO_BINS ? this.opening + other.waiting : this.waiting + other.opening;
    this.tail = joinTails(this.tail, other.tail);
    this.waiting += other.waiting;
    this.keepToLimit();
  }

  copy(): BinCounter {
    const copy = new BinCounter(this.maxBins, this.weightsPerBin, this.place);
    copy.merge(this);
    return copy;
  }

  /** Starts an empty counter from what a snapshot holds. */
  restore(bins: SharedBins): this {
    this.rebase(limitBins(settleBins(bins, this.weightsPerBin), this.maxBins, this.weightsPerBin));
    return this;
  }

  /** Multiplies every weight, and drops the bins that are left with none. */
  scale(factor: number): void {
    if (factor === 1) return;
    const { ownsWeights } = this;
    const bins = this.toSorted();
    this.rebase(scaleBins(ownsWeights ? bins : withCopiedWeights(bins), factor, this.weightsPerBin));
    this.ownsWeights = true;
  }

  /** The bins for a snapshot, which never change. */
  share(): SharedBins {
    if (this.waiting > this.longestTail) this.toSorted();
    this.freeze();
    return { base: this.base, tail: this.tail };
  }

  /** Takes the tail into the bins, and gives those. They never change. */
  toSorted(): SortedBins {
    this.freeze();
    const { base, tail, added } = this;
    if (tail === undefined && base.keys.length <= this.maxBins) return base;
    const bins = settleBins({ base, tail: this.takeTail() }, this.weightsPerBin);
    this.areMostNew = 2 * (bins.keys.length - base.keys.length) > added;
    this.added = 0;
    this.rebase(limitBins(bins, this.maxBins, this.weightsPerBin));
    return this.base;
  }

  /** It differs by place, or the counters of 256 classes would all take in their tails at one input, and stall it. */
  private get longestTail(): number {
    return LONGEST_TAIL - ((37 * this.place) & (LONGEST_TAIL / 2 - 1));
  }

  private addToTail(value: number, weight: number, column: number): void {
    // `push` would make room for 17, and a window holds thousands of summaries of one value.
    if (this.latest === undefined) this.latest = [value, weight, column];
    else this.latest.push(value, weight, column);
    this.waiting += 1;
    // Only full bins are worth a search. They may stay full for ever, as those of a uniform distribution do.
    if (this.base.keys.length + this.opening !== this.maxBins || !hasBinFor(this.base, value)) this.opening += 1;
  }

  private addDirectly(): void {
    if (!this.ownsWeights) this.base = withCopiedWeights(this.base);
    this.freeze();
    this.ownsWeights = true;
    this.direct = this.index ??= new BinIndex(this.base.keys, this.base.droppedBits);
    this.addEach(this.takeTail());
  }

  private addEach(tail: Tail | undefined): void {
    for (const list of listsOf(tail)) {
      for (let at = 0; at < list.length; at += Entry.Length)
        this.add(list[at], list[at + Entry.Weight], list[at + Entry.Column]);
    }
  }

  /** From now on neither `base` nor `tail` is written, and `tail` holds all that waits. */
  private freeze(): void {
    this.tail = joinTails(this.tail, this.latest);
    this.latest = this.direct = undefined;
    this.ownsWeights = false;
    this.addedSinceShared = 0;
  }

  private takeTail(): Tail | undefined {
    const { tail } = this;
    this.tail = undefined;
    this.waiting = this.opening = 0;
    return tail;
  }

  private rebase(base: SortedBins): void {
    if (base.keys !== this.base.keys) this.index = undefined;
    this.base = base;
    this.direct = undefined;
  }
}
