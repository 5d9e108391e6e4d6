// What the reductions share: their options, their types, and how elements map to results.
import { aBoolean, checkOptions, type Rule, type Rules } from '../core/checks/index.js';
import { addMoments, emptyMomentTable } from '../core/kernels/index.js';
import {
  forEachRun,
  gather,
  otherAxes,
  readTensor,
  resolveAxes,
  rowMajorStride,
  sizeOf,
  type Float64NdArray,
  type TypedArray,
  type View,
} from '../core/tensor/index.js';

/** An axis, or a list of different ones. Negative ones count from the end. */
export type ReducedAxis = number | readonly number[];

/** The options of `sum` and `mean`. */
export interface ReduceOptions<Axis = ReducedAxis, KeepDims = boolean> {
  /** The axes that are **reduced**. By default all, which gives a number; an empty list reduces none. */
  readonly axis?: Axis;
  /** Keeps the reduced axes, with length 1. */
  readonly keepDims?: KeepDims;
}

/** The options of `variance`, `std` and `varianceGradient`. */
export interface VarianceOptions<Axis = ReducedAxis, KeepDims = boolean> extends ReduceOptions<Axis, KeepDims> {
  /** Divides by n − 1 (the default, as in ND4J and PyTorch), or by n. */
  readonly biasCorrected?: boolean;
}

type OfRankTwoOrMore =
  readonly (readonly unknown[] | TypedArray)[] | { readonly shape: readonly [number, number, ...number[]] };

type WithoutAxes<Tensor, Axis> = Axis extends undefined
  ? number
  : [Tensor, Axis] extends [OfRankTwoOrMore, number | readonly [number]]
    ? Float64NdArray
    : [Tensor, Axis] extends [TypedArray | readonly (number | boolean | null)[], number]
      ? number
      : number | Float64NdArray;

/** What a reduction gives: a number if no axis is left, an ndarray if one is, and either where types cannot tell. */
export type Reduced<Tensor, Axis, KeepDims> = KeepDims extends true
  ? Tensor extends number | boolean
    ? number
    : Float64NdArray
  : WithoutAxes<Tensor, Axis>;

/** One tensor and the axes to reduce. */
export interface Reduction {
  readonly view: View;
  readonly keptAxes: readonly number[];
  /** The shape of the result without the reduced axes, and with them at length 1. */
  readonly bareShape: readonly number[];
  readonly fullShape: readonly number[];
  readonly resultShape: readonly number[];
  /** The elements of the result, and how many of the tensor go into each. */
  readonly size: number;
  readonly samples: number;
}

const anAxis: Rule = {
  expected: 'an axis or a list of axes',
  hasType: (value) => [value].flat().every((axis) => typeof axis === 'number'),
  inRange: (value: ReducedAxis) => [value].flat().every(Number.isInteger),
  hint: (value) => (value === null ? 'to reduce all axes, leave it out' : undefined),
};

const rules: Rules<VarianceOptions> = { axis: anAxis, keepDims: aBoolean, biasCorrected: aBoolean };

/** Checks the arguments of a reduction. One object of options serves them all, so each accepts `biasCorrected`. */
export function readReduction(x: unknown, options: VarianceOptions = {}): Reduction {
  checkOptions(options, rules);
  const view = readTensor(x);
  const { shape } = view;
  const reduced = options.axis === undefined ? [...shape.keys()] : resolveAxes('axis', [options.axis].flat(), shape);
  const keptAxes = otherAxes(shape.length, reduced);
  const bareShape = keptAxes.map((axis) => shape[axis]);
  const fullShape = shape.map((length, axis) => (reduced.includes(axis) ? 1 : length));
  const resultShape = options.keepDims ? fullShape : bareShape;
  const samples = sizeOf(reduced.map((axis) => shape[axis]));
  return { view, keptAxes, bareShape, fullShape, resultShape, size: sizeOf(bareShape), samples };
}

/** The moment table of a reduction, in which each element of the result is a feature. */
export function momentTableOf({ view, keptAxes, size }: Reduction): Float64Array {
  const table = emptyMomentTable(size);
  addMoments(table, {
    values: view,
    featureAxes: keptAxes,
    features: size,
    weights: undefined,
    mask: undefined,
    skipNonFinite: false,
  });
  return table;
}

/** What the sum of squared deviations is divided by; NaN where there are too few samples. */
export function degreesOfFreedom({ samples }: Reduction, { biasCorrected = true }: VarianceOptions = {}): number {
  const degrees = biasCorrected ? samples - 1 : samples;
  return degrees > 0 ? degrees : NaN;
}

/** A stretch of `values`, from index `from`, whose elements belong to results `slot`, `slot + step` and so on. */
type VisitRun = (values: Float64Array, from: number, length: number, slot: number, step: number) => void;

const TILE = 4096;

/** Walks the tensor in row-major order, as float64, with the place of each element in the result. */
export function forEachResultRun({ view, fullShape }: Reduction, visit: VisitRun): void {
  const stride = rowMajorStride(fullShape).map((step, axis) => (fullShape[axis] === 1 ? 0 : step));
  const slots = { shape: view.shape, stride, offset: 0 };
  const total = sizeOf(view.shape);
  const values = new Float64Array(Math.min(TILE, total));
  for (let start = 0; start < total; start += TILE) {
    const count = Math.min(TILE, total - start);
    gather(view, start, count, values);
    forEachRun(slots, start, count, (slot, step, length, from) => visit(values, from, length, slot, step));
  }
}
