// A bucket stands for consecutive points of a series. Buckets lie side by side in one Float64Array, so that they can
// be sent as they are. A step of NaN means "no such point".

export const BUCKET_SIZE = 14;
export const COUNT = 0;
export const FINITE_COUNT = 1;
/** Of the finite values, as are `MIN` and `MAX`. */
export const MEAN = 2;
// Four points, each a step followed by its value.
export const FIRST_STEP = 3;
export const FIRST = 4;
const MIN_STEP = 5;
export const MIN = 6;
const MAX_STEP = 7;
export const MAX = 8;
export const LAST_STEP = 9;
export const LAST = 10;
/** The step of the first of each of `NON_FINITE`. */
const NON_FINITE_STEPS = 11;
const NON_FINITE = [NaN, Infinity, -Infinity];

/** Points in order of `x`. */
export interface Points {
  readonly x: readonly number[];
  readonly y: readonly number[];
}

/** What is known of the values that thinning has left out between two points. All are NaN if none is finite. */
export interface Gap {
  readonly low: number;
  readonly high: number;
  readonly mean: number;
  readonly hasNonFinite: boolean;
}

/** Points with the gap that follows each, or `undefined` where the next one is the next that was logged. */
export interface ThinnedPoints extends Points {
  readonly gaps?: readonly (Gap | undefined)[];
}

/** Makes the bucket at index `at` of the array hold one point. */
export function writePoint(data: Float64Array, at: number, step: number, value: number): void {
  const isFinite = Number.isFinite(value);
  data[at + COUNT] = 1;
  data[at + FINITE_COUNT] = isFinite ? 1 : 0;
  data[at + FIRST_STEP] = data[at + LAST_STEP] = step;
  data[at + FIRST] = data[at + LAST] = value;
  data[at + MIN_STEP] = data[at + MAX_STEP] = isFinite ? step : NaN;
  data[at + MEAN] = data[at + MIN] = data[at + MAX] = isFinite ? value : NaN;
  for (let kind = 0; kind < NON_FINITE.length; kind++) {
    data[at + NON_FINITE_STEPS + kind] = !isFinite && Object.is(value, NON_FINITE[kind]) ? step : NaN;
  }
}

/** Points as buckets of one point each. */
export function bucketForEach(x: Float64Array, y: Float64Array): Float64Array {
  const buckets = new Float64Array(x.length * BUCKET_SIZE);
  x.forEach((step, index) => writePoint(buckets, index * BUCKET_SIZE, step, y[index]));
  return buckets;
}

/** The value `share` of the way from `from` to `to`: exact where they are equal, and finite where both are. */
export function between(from: number, to: number, share: number): number {
  return Number.isFinite(to - from) ? from + (to - from) * share : from * (1 - share) + to * share;
}

/** Adds the bucket at `later` to the one at `at`. */
export function absorb(data: Float64Array, at: number, later: number): void {
  const take = (stepField: number): void => {
    data[at + stepField] = data[later + stepField];
    data[at + stepField + 1] = data[later + stepField + 1];
  };
  const had = data[at + FINITE_COUNT];
  const added = data[later + FINITE_COUNT];
  if (added > 0) {
    const mean = data[later + MEAN];
    data[at + MEAN] = had === 0 ? mean : between(data[at + MEAN], mean, added / (had + added));
    if (had === 0 || data[later + MIN] < data[at + MIN]) take(MIN_STEP);
    if (had === 0 || data[later + MAX] > data[at + MAX]) take(MAX_STEP);
  }
  take(LAST_STEP);
  data[at + COUNT] += data[later + COUNT];
  data[at + FINITE_COUNT] += added;
  for (let field = NON_FINITE_STEPS; field < BUCKET_SIZE; field++) {
    if (Number.isNaN(data[at + field])) data[at + field] = data[later + field];
  }
}

/** The real points that buckets keep: each one's ends, its extremes and its first non-finite value of each kind. */
export function keptPoints(buckets: Float64Array): Required<ThinnedPoints> {
  const x: number[] = [];
  const y: number[] = [];
  const gaps: (Gap | undefined)[] = [];
  let inner = 0;
  function insert(step: number, value: number, at: number): void {
    const isAt = (field: number): boolean => buckets[at + field] === step && Object.is(buckets[at + field + 1], value);
    if (Number.isNaN(step) || isAt(FIRST_STEP) || isAt(LAST_STEP)) return;
    let place = x.length;
    for (; place > inner && x[place - 1] > step; place--) [x[place], y[place]] = [x[place - 1], y[place - 1]];
    x[place] = step;
    y[place] = value;
  }
  for (let at = 0; at < buckets.length; at += BUCKET_SIZE) {
    x.push(buckets[at + FIRST_STEP]);
    inner = y.push(buckets[at + FIRST]);
    gaps.length = inner;
    if (buckets[at + COUNT] === 1) continue;
    insert(buckets[at + MIN_STEP], buckets[at + MIN], at);
    if (buckets[at + MAX] > buckets[at + MIN]) insert(buckets[at + MAX_STEP], buckets[at + MAX], at);
    const hasNonFinite = buckets[at + FINITE_COUNT] < buckets[at + COUNT];
    if (hasNonFinite) {
      NON_FINITE.forEach((value, kind) => insert(buckets[at + NON_FINITE_STEPS + kind], value, at));
    }
    x.push(buckets[at + LAST_STEP]);
    gaps.length = y.push(buckets[at + LAST]);
    if (y.length - inner + 1 === buckets[at + COUNT]) continue;
    const gap = { low: buckets[at + MIN], high: buckets[at + MAX], mean: buckets[at + MEAN], hasNonFinite };
    gaps.fill(gap, inner - 1, -1);
  }
  return { x, y, gaps };
}

/** The first point whose value is not finite, if there is any. */
export function firstNonFinite(buckets: Float64Array): { step: number; value: number } | undefined {
  for (let at = 0; at < buckets.length; at += BUCKET_SIZE) {
    if (buckets[at + FINITE_COUNT] === buckets[at + COUNT]) continue;
    const { x, y } = keptPoints(buckets.subarray(at, at + BUCKET_SIZE));
    const index = y.findIndex((value) => !Number.isFinite(value));
    return { step: x[index], value: y[index] };
  }
  return undefined;
}

/** One field of every bucket, at the bucket's last step. */
export function bucketPoints(buckets: Float64Array, field: number): Points {
  const x: number[] = [];
  const y: number[] = [];
  for (let at = 0; at < buckets.length; at += BUCKET_SIZE) {
    x.push(buckets[at + LAST_STEP]);
    y.push(buckets[at + field]);
  }
  return { x, y };
}

/** The sum of one field over all buckets. */
export function totalOf(buckets: Float64Array, field: number): number {
  let total = 0;
  for (let at = field; at < buckets.length; at += BUCKET_SIZE) total += buckets[at];
  return total;
}

/** The mean number of steps from one bucket to the next: 0 for a single bucket. */
export function spacingOf(buckets: Float64Array): number {
  const last = buckets.length - BUCKET_SIZE;
  return last > 0 ? (buckets[last + FIRST_STEP] - buckets[FIRST_STEP]) / (last / BUCKET_SIZE) : 0;
}

/** The first and the last step of at least one bucket. */
export function endsOf(buckets: Float64Array): [first: number, last: number] {
  return [buckets[FIRST_STEP], buckets[buckets.length - BUCKET_SIZE + LAST_STEP]];
}
