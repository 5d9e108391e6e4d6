import { forEachTile, type TensorBatch } from '../core/tensor/index.js';
import { hashOf } from '../statistics/categories/hash.js';
import type { Category } from '../statistics/index.js';
import { lastRows } from './last-rows.js';

/** The samples in a stretch, and how many stretches count. */
const STRETCH = 100;
const STRETCHES = 10;
/** Until a stretch is whole, this many samples give a first estimate. */
const FEWEST_SAMPLES = 10;
/** A trend reads as a correlation of 1, and must still be found. */
const MOST_CORRELATION = 0.95;

/** The place of each of a feature's numbers. Values are kept as distances from the first of their stretch. */
const [COUNT, FIRST, PREVIOUS, SUM, SQUARES, SQUARED_STEPS, ENDED, CORRELATIONS] = [0, 1, 2, 3, 4, 5, 6, 7];
const WIDTH = CORRELATIONS + STRETCHES;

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

/**
 * How closely each feature's samples follow from one another, by von Neumann's ratio of successive differences. A step
 * or a burst reads as a high correlation in the stretch that holds its edge, so the median over stretches is taken.
 */
export class Dependence {
  private readonly table: Float64Array;

  constructor(features: number) {
    this.table = new Float64Array(features * WIDTH);
  }

  /** Only the latest stretches count, so the end of a long batch is enough, unless it is constant or masked. */
  addBatch(batch: TensorBatch): void {
    const end = lastRows(batch, 2 * STRETCH * STRETCHES);
    if (end === undefined) return this.addRows(batch);
    const endedOf = (feature: number): number => this.table[feature * WIDTH + ENDED];
    const before = Array.from({ length: batch.features }, (_, feature) => endedOf(feature));
    this.addRows(end);
    if (before.some((ended, feature) => endedOf(feature) < ended + STRETCHES)) this.addRows(batch);
  }

  private addRows(batch: TensorBatch): void {
    const { features } = batch;
    forEachTile(batch, ({ rows, values, weights }) => {
      for (let feature = 0; feature < features; feature++) {
        for (let at = feature; at < rows * features; at += features) if (weights[at] > 0) this.add(feature, values[at]);
      }
    });
  }

  add(feature: number, value: number): void {
    if (!Number.isFinite(value)) return;
    const { table } = this;
    const start = feature * WIDTH;
    if (table[start + COUNT] === 0) table[start + FIRST] = value;
    const distance = value - table[start + FIRST];
    const step = distance - table[start + PREVIOUS];
    table[start + PREVIOUS] = distance;
    table[start + SUM] += distance;
    table[start + SQUARES] += distance * distance;
    table[start + SQUARED_STEPS] += step * step;
    if (++table[start + COUNT] === STRETCH) this.endStretch(start);
  }

  /** Where categories repeat, any numbers that stand for them are correlated alike. `undefined` is a missing one. */
  addCategory(feature: number, category: Category | undefined): void {
    this.add(feature, category === undefined ? 0 : hashOf(category, 0));
  }

  /** For features that are judged as one: the median of those that have varied. */
  typicalIndependence(): number {
    const correlations = Float64Array.from({ length: this.table.length / WIDTH }, (_, at) => this.correlationOf(at));
    return independenceAt(lowerMedian(correlations.filter((correlation) => !Number.isNaN(correlation))));
  }

  /** The share of a new sample that each one brings. */
  independenceOf(feature: number): number {
    return independenceAt(this.correlationOf(feature));
  }

  private correlationOf(feature: number): number {
    const start = feature * WIDTH;
    const ended = Math.min(this.table[start + ENDED], STRETCHES);
    if (ended === 0) return this.correlationSoFar(start);
    return lowerMedian(this.table.slice(start + CORRELATIONS, start + CORRELATIONS + ended));
  }

  /** NaN for a stretch that is too short or constant, and so says nothing. */
  private correlationSoFar(start: number): number {
    const { table } = this;
    const count = table[start + COUNT];
    const deviations = table[start + SQUARES] - table[start + SUM] ** 2 / count;
    if (count < FEWEST_SAMPLES || !(deviations > 0)) return NaN;
    // A short stretch sees too little of the variance, which lowers the estimate by about 4ρ / n.
    return (1 - table[start + SQUARED_STEPS] / (2 * deviations)) * (1 + 4 / count);
  }

  private endStretch(start: number): void {
    const { table } = this;
    const correlation = this.correlationSoFar(start);
    if (!Number.isNaN(correlation)) table[start + CORRELATIONS + (table[start + ENDED]++ % STRETCHES)] = correlation;
    table.fill(0, start, start + ENDED);
  }
}
