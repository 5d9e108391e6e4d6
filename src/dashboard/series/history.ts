import { absorb, BUCKET_SIZE, COUNT, FIRST_STEP, keptPoints, LAST, LAST_STEP, totalOf, writePoint } from './buckets.js';

/** The points of one series, in at most `capacity` buckets. Steps must not go back: `cutFrom` comes first. */
export class History {
  /** Counts the changes. */
  version = 0;
  /** Counts the changes that reached further back than the last bucket. */
  rewrites = 0;
  /** In buckets. */
  length = 0;
  private data = new Float64Array(4 * BUCKET_SIZE);
  private pointsPerBucket = 1;

  constructor(private capacity: number) {}

  /** A view that holds until the next change. */
  get buckets(): Float64Array {
    return this.data.subarray(0, this.length * BUCKET_SIZE);
  }

  get lastStep(): number {
    return this.length === 0 ? -Infinity : this.data[(this.length - 1) * BUCKET_SIZE + LAST_STEP];
  }

  get lastValue(): number | undefined {
    return this.length === 0 ? undefined : this.data[(this.length - 1) * BUCKET_SIZE + LAST];
  }

  add(step: number, value: number): void {
    const at = this.length * BUCKET_SIZE;
    if (at === this.data.length) this.resize(Math.min(2 * this.length, this.capacity + 1));
    writePoint(this.data, at, step, value);
    const last = at - BUCKET_SIZE;
    if (last >= 0 && this.data[last + COUNT] < this.pointsPerBucket) absorb(this.data, last, at);
    else this.length += 1;
    this.version += 1;
    if (this.length > this.capacity) this.thin();
  }

  /** Forgets the points at `step` and after. */
  cutFrom(step: number): void {
    if (this.lastStep < step) return;
    while (this.lastStep >= step) this.length -= 1;
    const at = this.length * BUCKET_SIZE;
    const straddles = this.data[at + FIRST_STEP] < step;
    const { x, y } = keptPoints(this.data.subarray(at, straddles ? at + BUCKET_SIZE : at));

    // A run that starts again from far back gets its detail back.
    const count = totalOf(this.buckets, COUNT);
    while (this.pointsPerBucket > 1 && count / this.pointsPerBucket < this.capacity / 4) this.pointsPerBucket /= 2;
    for (let index = 0; x[index] < step; index++) this.add(x[index], y[index]);
    this.version += 1;
    this.rewrites += 1;
  }

  /** Lowers the capacity, and frees the memory above it. */
  shrink(capacity: number): void {
    this.capacity = capacity;
    this.thin();
    if (this.data.length > (capacity + 1) * BUCKET_SIZE) this.resize(capacity + 1);
  }

  private thin(): void {
    const { data } = this;
    while (this.length > this.capacity) {
      this.pointsPerBucket *= 2;
      let open = 0;
      for (let at = BUCKET_SIZE; at < this.length * BUCKET_SIZE; at += BUCKET_SIZE) {
        if (data[open + COUNT] + data[at + COUNT] <= this.pointsPerBucket) absorb(data, open, at);
        else data.copyWithin((open += BUCKET_SIZE), at, at + BUCKET_SIZE);
      }
      this.length = open / BUCKET_SIZE + 1;
      this.version += 1;
      this.rewrites += 1;
    }
  }

  private resize(length: number): void {
    const data = new Float64Array(length * BUCKET_SIZE);
    data.set(this.buckets);
    this.data = data;
  }
}
