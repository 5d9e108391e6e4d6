import type { Rows } from './panels.js';
import { firstWhere, type Span } from '../series/points.js';

const FEWEST_SLOTS = 8;

/**
 * The values of every feature over time, in bounded memory. A slot has a row for each feature: a step and the values
 * at it. Once a slot stands for several steps, each feature keeps the one that departs most from the slot before, so
 * every row is real and a spike stays.
 */
export class RowHistory {
  /** How many steps a slot stands for. */
  private stride = 1;
  /** How many the last slot stands for so far. */
  private filled = 0;
  private slots = 0;
  private data = new Float64Array(0);
  private latest: { step: number; values: readonly ArrayLike<number>[] } | undefined;
  private readonly rowSize: number;
  private readonly slotSize: number;

  constructor(
    private readonly features: number,
    private readonly columns: number,
  ) {
    this.rowSize = 1 + columns;
    this.slotSize = features * this.rowSize;
  }

  /** `budget` is how many numbers it may keep. The values must not change later. */
  add(step: number, values: readonly ArrayLike<number>[], budget: number): void {
    const { rowSize, slotSize } = this;
    const capacity = Math.max(FEWEST_SLOTS, Math.floor(budget / slotSize));
    while (this.slots > capacity) this.thin();
    const needed = (this.slots + 1) * slotSize;
    if (needed > this.data.length || this.data.length > (capacity + 1) * slotSize) {
      const resized = new Float64Array(Math.min(2 * needed, (capacity + 1) * slotSize));
      resized.set(this.data.subarray(0, this.slots * slotSize));
      this.data = resized;
    }
    for (let feature = 0, at = this.slots * slotSize; feature < this.features; feature++, at += rowSize) {
      this.data[at] = step;
      for (let column = 0; column < this.columns; column++) this.data[at + 1 + column] = values[column][feature];
    }
    this.latest = { step, values };
    // The first slot keeps the start.
    if (this.slots > 1 && this.filled < this.stride) {
      this.join(this.slots - 1, this.slots);
      this.filled += 1;
    } else {
      this.slots += 1;
      this.filled = 1;
    }
  }

  /** Forgets the rows at `step` and after, and any that share a slot with one. */
  cutFrom(step: number): void {
    const reaches = (slot: number): boolean => {
      const rows = this.data.subarray(slot * this.slotSize, (slot + 1) * this.slotSize);
      return rows.some((value, at) => at % this.rowSize === 0 && value >= step);
    };
    this.slots = firstWhere(this.slots, reaches);
    this.latest = undefined;
    if (this.slots <= 1) this.stride = 1;
    this.filled = this.stride;
  }

  /** A feature's rows in a span, in about `most`, and how many steps they stand for. */
  rowsOf(feature: number, [from, to]: Span, most: number): Rows & { total: number } {
    const { data, slotSize, rowSize, slots, latest } = this;
    const placeOf = (slot: number): number => slot * slotSize + feature * rowSize;
    const start = firstWhere(slots, (slot) => data[placeOf(slot)] >= from);
    const end = firstWhere(slots, (slot) => data[placeOf(slot)] > to);
    const together = Math.max(1, Math.ceil((end - start) / most));

    const places = start < end ? [placeOf(start)] : [];
    for (let slot = start + 1; slot < end; slot += together) {
      let best = placeOf(slot);
      for (let other = slot + 1; other < Math.min(slot + together, end); other++) {
        if (this.departsMore(placeOf(other), best, places.at(-1)!)) best = placeOf(other);
      }
      places.push(best);
    }
    const rows = places.map((at) => Array.from(data.subarray(at, at + rowSize)));
    if (latest && latest.step >= from && latest.step <= to && latest.step !== rows.at(-1)?.[0]) {
      rows.push([latest.step, ...latest.values.map((column) => column[feature])]);
    }
    const [x, ...values] = Array.from({ length: rowSize }, (_, field) => Float64Array.from(rows, (row) => row[field]));
    return { x, values, total: Math.max(rows.length, (end - start) * this.stride) };
  }

  private thin(): void {
    const { data, slotSize } = this;
    let kept = 1;
    for (let slot = 1; slot < this.slots; slot += 2, kept++) {
      data.copyWithin(kept * slotSize, slot * slotSize, (slot + 1) * slotSize);
      if (slot + 1 < this.slots) this.join(kept, slot + 1);
    }
    this.slots = kept;
    this.filled = this.stride *= 2;
  }

  private join(slot: number, later: number): void {
    const { data, slotSize, rowSize } = this;
    for (let offset = 0; offset < slotSize; offset += rowSize) {
      const [at, other] = [slot * slotSize + offset, later * slotSize + offset];
      if (this.departsMore(other, at, at - slotSize)) data.copyWithin(at, other, other + rowSize);
    }
  }

  private departsMore(row: number, other: number, before: number): boolean {
    return this.distance(row, before) > this.distance(other, before);
  }

  /** A value that turns non-finite, or back, is as far as can be. */
  private distance(row: number, other: number): number {
    const { data } = this;
    let furthest = 0;
    for (let field = 1; field < this.rowSize; field++) {
      if (Object.is(data[row + field], data[other + field])) continue;
      const gap = Math.abs(data[row + field] - data[other + field]);
      furthest = Number.isNaN(gap) ? Infinity : Math.max(furthest, gap);
    }
    return furthest;
  }
}
