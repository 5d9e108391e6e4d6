import { BUCKET_SIZE, LAST_STEP } from './buckets.js';
import { firstWhere } from './points.js';
import { PAGE_LENGTH, POINTS_PER_PAGE, type PageRing } from './page-ring.js';
import { Thinner } from './thinner.js';

const scratch = /* @__PURE__ */ new Float64Array(PAGE_LENGTH);

/** Every point of a series, as far back as the ring holds its pages. Call `prune` before reading. */
export class RawPoints {
  /** Every point after this step is held. */
  lostUpTo = -Infinity;
  private readonly pages: number[] = [];
  /** A bucket for each page, so that a long range is answered without reading it. */
  private summaries = new Float64Array(0);
  /** The steps and values that do not fill a page yet. */
  private tail: number[] = [];

  constructor(private readonly ring: PageRing) {}

  get length(): number {
    return this.pages.length * POINTS_PER_PAGE + this.tail.length / 2;
  }

  add(step: number, value: number): void {
    if (this.tail.push(step, value) === PAGE_LENGTH) this.seal();
  }

  /** Forgets the pages that the ring has dropped. */
  prune(): void {
    const { pages, summaries, ring } = this;
    const lost = firstWhere(pages.length, (page) => pages[page] >= ring.oldest);
    if (lost === 0) return;
    this.lostUpTo = summaries[(lost - 1) * BUCKET_SIZE + LAST_STEP];
    this.summaries = summaries.slice(lost * BUCKET_SIZE, pages.length * BUCKET_SIZE);
    pages.splice(0, lost);
  }

  /** Forgets the points at `step` and after. */
  cutFrom(step: number): void {
    this.prune();
    const kept = this.indexWhere((at) => at >= step);
    const page = Math.floor(kept / POINTS_PER_PAGE);
    this.tail = Array.from(this.page(page)).slice(0, 2 * (kept % POINTS_PER_PAGE));
    this.pages.length = page;
  }

  /** The index of the first point whose step passes a test, which all later steps must pass too. */
  indexWhere(passes: (step: number) => boolean): number {
    const page = firstWhere(this.pages.length, (index) => passes(this.summaries[index * BUCKET_SIZE + LAST_STEP]));
    const points = this.page(page);
    return page * POINTS_PER_PAGE + firstWhere(points.length / 2, (index) => passes(points[2 * index]));
  }

  forEach(start: number, end: number, visit: (step: number, value: number) => void): void {
    for (let index = start; index < end;) {
      const points = this.page(Math.floor(index / POINTS_PER_PAGE));
      for (let at = 2 * (index % POINTS_PER_PAGE); at < points.length && index < end; at += 2, index++) {
        visit(points[at], points[at + 1]);
      }
    }
  }

  /** Adds the points from `start` up to `end` to a thinner, those of a whole page as its one bucket. */
  summarize(start: number, end: number, thinner: Thinner): void {
    const addPoint = (step: number, value: number): void => thinner.addPoint(step, value);
    const first = Math.ceil(start / POINTS_PER_PAGE);
    const last = Math.floor(end / POINTS_PER_PAGE);
    if (first >= last) return this.forEach(start, end, addPoint);
    this.forEach(start, first * POINTS_PER_PAGE, addPoint);
    for (let page = first; page < last; page++) thinner.addBucket(this.summaries, page * BUCKET_SIZE);
    this.forEach(last * POINTS_PER_PAGE, end, addPoint);
  }

  private page(index: number): ArrayLike<number> {
    return index < this.pages.length ? this.ring.get(this.pages[index]) : this.tail;
  }

  private seal(): void {
    // Pruning copies, so it waits until it frees half.
    if (this.pages[this.pages.length >> 1] < this.ring.oldest) this.prune();
    const at = this.pages.length * BUCKET_SIZE;
    if (at === this.summaries.length) {
      const grown = new Float64Array(2 * at + BUCKET_SIZE);
      grown.set(this.summaries);
      this.summaries = grown;
    }
    scratch.set(this.tail);
    const summary = new Thinner(Infinity);
    for (let index = 0; index < PAGE_LENGTH; index += 2) summary.addPoint(scratch[index], scratch[index + 1]);
    this.summaries.set(summary.buckets, at);
    this.pages.push(this.ring.put(scratch));
    this.tail = [];
  }
}
