import { absorb, BUCKET_SIZE, COUNT, endsOf, FIRST_STEP, writePoint } from './buckets.js';
import type { Span } from './points.js';

/** Gathers points and buckets, in order, into buckets of up to `size` points that begin within one `width` of steps. */
export class Thinner {
  private data = new Float64Array(2 * BUCKET_SIZE);
  private end = 0;

  constructor(
    private readonly size: number,
    private readonly width = Infinity,
  ) {}

  get buckets(): Float64Array {
    return this.data.subarray(0, this.end);
  }

  addPoint(step: number, value: number): void {
    writePoint(this.data, this.end, step, value);
    this.settle();
  }

  addBucket(buckets: Float64Array, at: number): void {
    for (let field = 0; field < BUCKET_SIZE; field++) this.data[this.end + field] = buckets[at + field];
    this.settle();
  }

  private settle(): void {
    const { data, end, width } = this;
    const last = end - BUCKET_SIZE;
    const hasRoom = last >= 0 && data[last + COUNT] + data[end + COUNT] <= this.size;
    if (
      hasRoom &&
      (width === Infinity || Math.floor(data[last + FIRST_STEP] / width) === Math.floor(data[end + FIRST_STEP] / width))
    )
      return absorb(data, last, end);
    this.end += BUCKET_SIZE;
    if (this.end < data.length) return;
    this.data = new Float64Array(2 * data.length);
    this.data.set(data);
  }
}

/**
 * A thinner for at most `most` buckets, which begin at multiples of a power of two. Those of different runs then begin
 * together, however long the runs are, so there are steps at which all their values are known.
 */
export function alignedThinner([first, last]: Span, most: number): Thinner {
  return new Thinner(Infinity, 2 ** Math.ceil(Math.log2((last - first) / (most - 1))) || Infinity);
}

/** Joins neighbours as `alignedThinner` does. */
export function coarsenAligned(buckets: Float64Array, most: number): Float64Array {
  if (buckets.length <= most * BUCKET_SIZE) return buckets;
  const thinner = alignedThinner(endsOf(buckets), most);
  for (let at = 0; at < buckets.length; at += BUCKET_SIZE) thinner.addBucket(buckets, at);
  return thinner.buckets;
}

/** Joins neighbours, so that at most `most` buckets are left. */
export function coarsen(buckets: Float64Array, most: number): Float64Array {
  const length = buckets.length / BUCKET_SIZE;
  const together = Math.max(1, Math.ceil(length / most));
  const data = new Float64Array((Math.ceil(length / together) + 1) * BUCKET_SIZE);
  for (let index = 0; index < length; index++) {
    const at = Math.floor(index / together) * BUCKET_SIZE;
    const isFirst = index % together === 0;
    data.set(buckets.subarray(index * BUCKET_SIZE, (index + 1) * BUCKET_SIZE), isFirst ? at : at + BUCKET_SIZE);
    if (!isFirst) absorb(data, at, at + BUCKET_SIZE);
  }
  return data.subarray(0, -BUCKET_SIZE);
}
