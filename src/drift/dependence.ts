import { forEachTile, type TensorBatch, type Tile } from '../core/tensor/index.js';
import { hashOf } from '../statistics/categories/hash.js';
import type { Category } from '../statistics/index.js';
import { lastRows } from './last-rows.js';

/** The samples in a stretch. */
const STRETCH = 100;
/** Until a stretch is whole, this many samples give a first estimate. */
const FEWEST_SAMPLES = 10;
/** A trend reads as a correlation of 1, and must still be found. */
const MOST_CORRELATION = 0.95;

/** The place of each of a feature's numbers. Values are kept as distances from the first of their stretch. */
const enum Field {
  Count,
  First,
  Previous,
  Sum,
  Squares,
  SquaredSteps,
  Ended,
  /** Those of the last ten stretches. */
  Correlations,
  Length = Correlations + 10,
}

const STRETCHES = Field.Length - Field.Correlations;

type Values = Pick<Tile, 'rows' | 'values' | 'weights'>;

const oneValue: Values = {
  rows: 1,
  values: /* @__PURE__ */ Float64Array.of(0),
  weights: /* @__PURE__ */ Float64Array.of(1),
};

/** What `size` samples are worth, where each after the first brings only this share of a new one. */
export const independentSize = (size: number, independence: number): number =>
  size > 1 ? 1 + (size - 1) * independence : size;

/** (1 − ρ) / (1 + ρ), as for the mean of an AR(1) process. */
function independenceAt(correlation: number): number {
  if (!(correlation > 0)) return 1;
  const capped = Math.min(correlation, MOST_CORRELATION);
  return (1 - capped) / (1 + capped);
}

/** It sorts them. */
const lowerMedian = (values: Float64Array): number => values.sort()[(values.length - 1) >> 1];

const few = /* @__PURE__ */ new Float64Array(STRETCHES);

/** By insertion: a copy and its `sort` take as long as a test of the feature. */
function lowerMedianOfFew(values: Float64Array, start: number, length: number): number {
  for (let place = 0; place < length; place++) {
    let to = place;
    for (; to > 0 && few[to - 1] > values[start + place]; to--) few[to] = few[to - 1];
    few[to] = values[start + place];
  }
  return few[(length - 1) >> 1];
}

/**
 * How closely each feature's samples follow from one another, by von Neumann's ratio of successive differences. A step
 * or a burst reads as a high correlation in the stretch that holds its edge, so the median over stretches is taken.
 */
export class Dependence {
  private readonly table: Float64Array;

  constructor(features: number) {
    this.table = new Float64Array(features * Field.Length);
  }

  /** Only the latest stretches count, so the end of a long batch is enough, unless it is constant or masked. */
  addBatch(batch: TensorBatch): void {
    const end = lastRows(batch, 2 * STRETCH * STRETCHES);
    if (end === undefined) return this.addRows(batch);
    const endedOf = (feature: number): number => this.table[feature * Field.Length + Field.Ended];
    const before = Array.from({ length: batch.features }, (_, feature) => endedOf(feature));
    this.addRows(end);
    if (before.some((ended, feature) => endedOf(feature) < ended + STRETCHES)) this.addRows(batch);
  }

  private addRows(batch: TensorBatch): void {
    forEachTile(batch, (tile) => {
      for (let feature = 0; feature < batch.features; feature++) this.addColumn(feature, tile, feature, batch.features);
    });
  }

  add(feature: number, value: number): void {
    oneValue.values[0] = value;
    this.addColumn(feature, oneValue, 0, 1);
  }

  /** Every `pitch`th value from `from` on. The sums stay out of the table meanwhile, which is twice as fast. */
  private addColumn(feature: number, { rows, values, weights }: Values, from: number, pitch: number): void {
    const { table } = this;
    const start = feature * Field.Length;
    for (let at = from, end = rows * pitch; at < end;) {
      let count = table[start + Field.Count];
      let first = table[start + Field.First];
      let previous = table[start + Field.Previous];
      let sum = table[start + Field.Sum];
      let squares = table[start + Field.Squares];
      let squaredSteps = table[start + Field.SquaredSteps];
      for (; at < end && count < STRETCH; at += pitch) {
        if (weights[at] === 0 || !Number.isFinite(values[at])) continue;
        if (count++ === 0) first = values[at];
        const distance = values[at] - first;
        sum += distance;
        squares += distance * distance;
        squaredSteps += (distance - previous) * (distance - previous);
        previous = distance;
      }
      table[start + Field.Count] = count;
      table[start + Field.First] = first;
      table[start + Field.Previous] = previous;
      table[start + Field.Sum] = sum;
      table[start + Field.Squares] = squares;
      table[start + Field.SquaredSteps] = squaredSteps;
      if (count === STRETCH) this.endStretch(start);
    }
  }

  /** Where categories repeat, any numbers that stand for them are correlated alike. `undefined` is a missing one. */
  addCategory(feature: number, category: Category | undefined): void {
    this.add(feature, category === undefined ? 0 : hashOf(category, 0));
  }

  /** For features that are judged as one: the median of those that have varied. */
  typicalIndependence(): number {
    const correlations = Float64Array.from({ length: this.table.length / Field.Length }, (_, at) =>
      this.correlationOf(at),
    );
    return independenceAt(lowerMedian(correlations.filter((correlation) => !Number.isNaN(correlation))));
  }

  /** The share of a new sample that each one brings. */
  independenceOf(feature: number): number {
    return independenceAt(this.correlationOf(feature));
  }

  private correlationOf(feature: number): number {
    const start = feature * Field.Length;
    const ended = Math.min(this.table[start + Field.Ended], STRETCHES);
    if (ended === 0) return this.correlationSoFar(start);
    return lowerMedianOfFew(this.table, start + Field.Correlations, ended);
  }

  /** NaN for a stretch that is too short or constant, and so says nothing. */
  private correlationSoFar(start: number): number {
    const { table } = this;
    const count = table[start + Field.Count];
    const deviations = table[start + Field.Squares] - table[start + Field.Sum] ** 2 / count;
    if (count < FEWEST_SAMPLES || !(deviations > 0)) return NaN;
    // A short stretch sees too little of the variance, which lowers the estimate by about 4ρ / n.
    return (1 - table[start + Field.SquaredSteps] / (2 * deviations)) * (1 + 4 / count);
  }

  private endStretch(start: number): void {
    const { table } = this;
    const correlation = this.correlationSoFar(start);
    if (!Number.isNaN(correlation))
      table[start + Field.Correlations + (table[start + Field.Ended]++ % STRETCHES)] = correlation;
    table.fill(0, start, start + Field.Ended);
  }
}
