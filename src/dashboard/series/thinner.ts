import { absorb, BUCKET_SIZE, COUNT, writePoint } from './buckets.js';

/** Gathers points and buckets, in order, into buckets of up to `size` points. */
export class Thinner {
  private data = new Float64Array(2 * BUCKET_SIZE);
  private end = 0;

  constructor(private readonly size: number) {}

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
    const { data, end } = this;
    const last = end - BUCKET_SIZE;
    if (last >= 0 && data[last + COUNT] + data[end + COUNT] <= this.size) return absorb(data, last, end);
    this.end += BUCKET_SIZE;
    if (this.end < data.length) return;
    this.data = new Float64Array(2 * data.length);
    this.data.set(data);
  }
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
