import { concat } from '../../core/tensor/index.js';
import { BUCKET_SIZE, COUNT, keptPoints, LAST_STEP, totalOf, type Points } from './buckets.js';
import { History } from './history.js';
import { bucketsAround, type Span } from './points.js';
import { POINTS_PER_PAGE, type PageRing } from './page-ring.js';
import { RawPoints } from './raw-points.js';
import { coarsen, Thinner } from './thinner.js';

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
    this.history.cutFrom(step);
    this.raw.cutFrom(step);
    this.raw.lostUpTo = Math.min(this.raw.lostUpTo, this.lastStep);
  }

  /** Visits every point, or those that thinning has kept where the others are lost. */
  forEach(visit: (step: number, value: number) => void): void {
    const all: Span = [-Infinity, Infinity];
    this.raw.prune();
    const { x, y }: Points = this.reachesLost(all) ? keptPoints(this.lostBuckets(all)) : { x: [], y: [] };
    x.forEach((step, index) => visit(step, y[index]));
    this.raw.forEach(0, this.raw.length, visit);
  }

  /** The range in about `most` buckets, and a little beyond it, so that its line reaches both edges. */
  range(span: Span, most: number): SeriesRange {
    const { raw } = this;
    const [first, last] = this.indexesOf(span);
    const size = Math.max(1, Math.ceil((last - first) / most));
    // Smoothing needs a run-up.
    const start = Math.max(0, first - (size === 1 ? Math.ceil(most / 4) : 1));
    const end = Math.min(raw.length, last + 1);
    const usesPages = size > POINTS_PER_PAGE / 2;
    const thinner = new Thinner(usesPages ? Math.ceil(size / POINTS_PER_PAGE) * POINTS_PER_PAGE : size);
    if (usesPages) raw.summarize(start, end, thinner);
    else raw.forEach(start, end, (step, value) => thinner.addPoint(step, value));
    if (!this.reachesLost(span)) return { buckets: thinner.buckets, isPartial: false };

    const older = coarsen(this.lostBuckets(span), most);
    return { buckets: concat(Float64Array, [older, thinner.buckets]), isPartial: true };
  }

  /** Up to `most` of the range's points, after the first `skip`. */
  points(span: Span, skip: number, most: number): PointsPart {
    const [first, last] = this.indexesOf(span);
    const isPartial = this.reachesLost(span);
    const older: Points = isPartial ? keptPoints(this.lostBuckets(span)) : { x: [], y: [] };
    const inside = older.x.flatMap((step, index) => (step >= span[0] && step <= span[1] ? index : []));
    const taken = inside.slice(skip, skip + most);
    const x = taken.map((index) => older.x[index]);
    const y = taken.map((index) => older.y[index]);
    const start = first + Math.max(0, skip - inside.length);
    this.raw.forEach(start, Math.min(last, start + most - taken.length), (step, value) => {
      x.push(step);
      y.push(value);
    });
    return { x: Float64Array.from(x), y: Float64Array.from(y), total: inside.length + last - first, isPartial };
  }

  private indexesOf([from, to]: Span): [first: number, last: number] {
    this.raw.prune();
    return [this.raw.indexWhere((step) => step >= from), this.raw.indexWhere((step) => step > to)];
  }

  private reachesLost([from]: Span): boolean {
    return this.raw.lostUpTo > -Infinity && from <= this.raw.lostUpTo;
  }

  /** The history's buckets around the span, up to where the raw points begin. */
  private lostBuckets(span: Span): Float64Array {
    const buckets = bucketsAround(this.history.buckets, span);
    const { lostUpTo } = this.raw;
    const thinner = new Thinner(1);
    for (let at = 0; at < buckets.length; at += BUCKET_SIZE) {
      if (buckets[at + LAST_STEP] <= lostUpTo) {
        thinner.addBucket(buckets, at);
        continue;
      }
      const { x, y } = keptPoints(buckets.subarray(at, at + BUCKET_SIZE));
      for (let point = 0; x[point] <= lostUpTo; point++) thinner.addPoint(x[point], y[point]);
      break;
    }
    return thinner.buckets;
  }
}
