import { concat } from '../../core/tensor/index.js';
import { BUCKET_SIZE, COUNT, endsOf, FIRST_STEP, keptPoints, LAST_STEP, totalOf, type Points } from './buckets.js';
import { History } from './history.js';
import { bucketsAround, countUpTo, firstWhere, type Span } from './points.js';
import { POINTS_PER_PAGE, type PageRing } from './page-ring.js';
import { RawPoints } from './raw-points.js';
import { alignedThinner, coarsen, coarsenAligned, Thinner } from './thinner.js';

const ALL: Span = [-Infinity, Infinity];

/** A range of a series. It `isPartial` if it reaches back to where only thinned points are left. */
export interface SeriesRange {
  readonly buckets: Float64Array;
  readonly isPartial: boolean;
}

/** Some of the points of a range, and how many the range has in all. */
export interface PointsPart {
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly total: number;
  readonly isPartial: boolean;
  /** Every point after this step is held. */
  readonly lostUpTo: number;
}

/** A series in two forms: a thinned history of all of it, and every point as far back as the budget reaches. */
export class PointSeries {
  readonly history: History;
  private readonly raw: RawPoints;

  constructor(capacity: number, ring: PageRing) {
    this.history = new History(capacity);
    this.raw = new RawPoints(ring);
  }

  /** How many points it has had, less those that were cut. */
  get length(): number {
    return totalOf(this.history.buckets, COUNT);
  }

  get lastStep(): number {
    return this.history.lastStep;
  }

  add(step: number, value: number): void {
    this.history.add(step, value);
    this.raw.add(step, value);
  }

  cutFrom(step: number): void {
    if (this.lastStep < step) return;
    const { history, raw } = this;
    raw.cutFrom(step);
    // The bucket that the cut goes through is made anew from its real points, if they are still held.
    const { buckets } = history;
    const cut = firstWhere(history.length, (index) => buckets[index * BUCKET_SIZE + LAST_STEP] >= step);
    const start = Math.min(step, buckets[cut * BUCKET_SIZE + FIRST_STEP]);
    const from = start > raw.lostUpTo ? start : step;
    history.cutFrom(from);
    raw.forEach(
      raw.indexWhere((at) => at >= from),
      raw.length,
      (at, value) => history.add(at, value),
    );
    raw.lostUpTo = Math.min(raw.lostUpTo, this.lastStep);
  }

  /** All of it in at most `most` buckets, which begin where those of other runs do. */
  aligned(most: number): Float64Array {
    const { history, raw } = this;
    raw.prune();
    if (this.reachesLost(ALL)) return coarsenAligned(history.buckets, most);
    const thinner = raw.length <= most ? new Thinner(1) : alignedThinner(endsOf(history.buckets), most);
    raw.forEach(0, raw.length, (step, value) => thinner.addPoint(step, value));
    return thinner.buckets;
  }

  /** Visits every point, or those that thinning has kept where the others are lost. */
  forEach(visit: (step: number, value: number) => void): void {
    this.raw.prune();
    const { x, y } = this.olderPoints(ALL);
    x.forEach((step, index) => visit(step, y[index]));
    this.raw.forEach(0, this.raw.length, visit);
  }

  /** The range in about `most` buckets, and a little beyond it, so that its line reaches both edges. */
  range(span: Span, most: number): SeriesRange {
    const { raw } = this;
    const [first, last] = this.indexesOf(span);
    const size = Math.max(1, Math.ceil((last - first) / most));
    const older = this.reachesLost(span) ? this.olderBuckets(span) : undefined;
    const afterOlder = older?.length ? raw.indexWhere((step) => step > endsOf(older)[1]) : 0;
    // Smoothing needs a run-up.
    const start = Math.max(afterOlder, first - (size === 1 ? Math.ceil(most / 4) : 1));
    const end = Math.min(raw.length, last + 1);
    const usesPages = size > POINTS_PER_PAGE / 2;
    const thinner = new Thinner(usesPages ? Math.ceil(size / POINTS_PER_PAGE) * POINTS_PER_PAGE : size);
    if (usesPages) raw.summarize(start, end, thinner);
    else raw.forEach(start, end, (step, value) => thinner.addPoint(step, value));
    if (older === undefined) return { buckets: thinner.buckets, isPartial: false };
    return { buckets: concat(Float64Array, [coarsen(older, most), thinner.buckets]), isPartial: true };
  }

  /** Up to `most` of the range's points, after the first `skip`. */
  points(span: Span, skip: number, most: number): PointsPart {
    const [first, last] = this.indexesOf(span);
    const isPartial = this.reachesLost(span);
    const older = this.olderPoints(span);
    const inside = older.x.flatMap((step, index) => (step >= span[0] && step <= span[1] ? index : []));
    const taken = inside.slice(skip, skip + most);
    const x = taken.map((index) => older.x[index]);
    const y = taken.map((index) => older.y[index]);
    const start = first + Math.max(0, skip - inside.length);
    this.raw.forEach(start, Math.min(last, start + most - taken.length), (step, value) => {
      x.push(step);
      y.push(value);
    });
    const total = inside.length + last - first;
    return { x: Float64Array.from(x), y: Float64Array.from(y), total, isPartial, lostUpTo: this.raw.lostUpTo };
  }

  private indexesOf([from, to]: Span): [first: number, last: number] {
    this.raw.prune();
    return [this.raw.indexWhere((step) => step >= from), this.raw.indexWhere((step) => step > to)];
  }

  private reachesLost([from]: Span): boolean {
    return this.raw.lostUpTo > -Infinity && from <= this.raw.lostUpTo;
  }

  /** The history's buckets around the span that hold any lost point. */
  private olderBuckets(span: Span): Float64Array {
    const buckets = bucketsAround(this.history.buckets, span);
    const isHeld = (index: number): boolean => buckets[index * BUCKET_SIZE + FIRST_STEP] > this.raw.lostUpTo;
    return buckets.subarray(0, firstWhere(buckets.length / BUCKET_SIZE, isHeld) * BUCKET_SIZE);
  }

  /** What thinning has kept of the lost points around the span. */
  private olderPoints(span: Span): Points {
    const { x, y } = keptPoints(this.olderBuckets(span));
    const end = countUpTo(x, this.raw.lostUpTo);
    return { x: x.slice(0, end), y: y.slice(0, end) };
  }
}
