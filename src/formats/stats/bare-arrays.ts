// Between `Moments` and the bare arrays that other tools keep.
import { checkValue, formatError, rangeError, shapeError } from '../../core/checks/index.js';
import { aRange } from '../../scaling/index.js';
import { someFeatureNames } from '../../core/engine/index.js';
import { foreignMoments, type ForeignMoments, type Moments } from '../../statistics/index.js';
import { readTensor, rowMajorView, sameList, shapeText, toFloat64, type View } from '../../core/tensor/index.js';

export type Arrays = { readonly [Name in 'mean' | 'std' | 'variance' | 'count' | 'min' | 'max']?: View };

/** Wide enough for values that were rounded to float16. */
const AGREEMENT = 1e-2;

/** Moments from arrays that ND4J keeps: rows, whose features lie on axis 1 of the data. */
export function fromNd4jArrays(arrays: Arrays, range?: readonly number[]): Moments {
  const vectors = mapArrays(arrays, ({ data, shape }, name) => {
    if (data.length > 0 && shape.filter((length) => length > 1).length <= 1) return rowMajorView(data, [data.length]);
    throw formatError(`expected ${name} to be a row of features, got shape ${shapeText(shape)}`);
  });
  return fromFile({ ...vectors, featureAxis: 1 }, range);
}

/** Moments from arrays that apply to the data as NumPy broadcasts them: shape [3, 1, 1] is 3 features on axis -3. */
export function fromNumpyArrays(arrays: Arrays, range?: readonly number[], featureNames?: readonly string[]): Moments {
  if (arrays.std && arrays.variance) checkAgreement(arrays.std, arrays.variance);
  const { shape } = (arrays.mean ?? arrays.min)!;
  const keptAxes = (lengths: readonly number[]): number[] => {
    const axes = lengths.flatMap((length, axis) => (length === 1 ? [] : [axis - lengths.length]));
    return axes.length === 0 && lengths.length > 0 ? [-1] : axes;
  };
  const featureAxis = keptAxes(shape);
  const squeezed = mapArrays(arrays, (view, name) => {
    if (name === 'count' && view.data.length === 1) return rowMajorView(view.data, []);
    const axes = keptAxes(view.shape);
    if (axes.length > 0 && axes.join() !== featureAxis.join()) {
      throw formatError(`expected ${name} to have shape ${shapeText(shape)} too, got ${shapeText(view.shape)}`);
    }
    return rowMajorView(
      view.data,
      axes.map((axis) => view.shape.at(axis)!),
    );
  });
  return fromFile({ ...squeezed, featureAxis, featureNames }, range);
}

/** After an edit to one of the two, there is no telling which was meant. */
function checkAgreement(std: View, variance: View): void {
  const differs = (value: number, feature: number): boolean =>
    Math.abs(value - Math.sqrt(variance.data[feature])) > AGREEMENT * value;
  if (!sameList(std.shape, variance.shape) || std.data.some(differs)) {
    throw formatError('expected std to be the square root of variance, got other values; save only one of them');
  }
}

function mapArrays(arrays: Arrays, convert: (view: View, name: string) => View): Arrays {
  return Object.fromEntries(Object.entries(arrays).map(([name, view]) => [name, view && convert(view, name)]));
}

function fromFile(values: ForeignMoments, range: readonly number[] | undefined): Moments {
  try {
    if (range) checkValue('the target range', range, aRange);
    if (values.featureNames) checkValue('the names of the features', values.featureNames, someFeatureNames);
    return foreignMoments({ ...values, range: range as ForeignMoments['range'] });
  } catch (error) {
    // What would be a caller's mistake in momentsFrom is here a fault of the file.
    throw formatError((error as Error).message, { cause: error });
  }
}

/** One statistic for a file that cannot say how to rescale its inputs. */
export function inInputUnits(moments: Moments, name: 'mean' | 'std' | 'min' | 'max'): View<Float64Array> {
  const view = readTensor(moments[name]);
  const values = toFloat64(view).map((value) => value / (moments.inputScale ?? 1));
  return rowMajorView(values, view.shape);
}

/** One statistic as the `[1, F]` row that ND4J keeps. ND4J has no notion of a missing one, so all must be finite. */
export function toNd4jRow(moments: Moments, name: 'mean' | 'std' | 'min' | 'max'): View {
  const { data: values, shape } = inInputUnits(moments, name);
  if (shape.length > 1 || values.length === 0) {
    throw shapeError(`expected statistics along one axis for ND4J, got shape ${shapeText(shape)}; use 'npz' or 'json'`);
  }
  const feature = values.findIndex((value) => !Number.isFinite(value));
  if (feature >= 0) {
    const got = `${values[feature]} for feature ${feature}`;
    throw rangeError(`expected a finite ${name} for ND4J, got ${got}; give it samples, with nonFinite: 'skip'`);
  }
  return rowMajorView(values, [1, values.length]);
}
