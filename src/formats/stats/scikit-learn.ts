// Where a scaler of scikit-learn does other than its values suggest, the values are set to what it does.
import { rowMajorView, toFloat64, type View } from '../../core/tensor/index.js';
import type { Arrays } from './bare-arrays.js';

type Attributes = (name: string) => View | undefined;

const mapView = (view: View, change: (value: number, feature: number) => number): View =>
  rowMajorView(toFloat64(view).map(change), view.shape);

/** With no count such statistics scale data but do not merge, as they are no longer the data's own. */
export function asStandardScaler(arrays: Arrays, attribute: Attributes): Arrays {
  const isOff = (name: string): boolean => attribute(name)?.data[0] === 0;
  const { mean, std, variance } = arrays;
  const scale = attribute('scale_');
  const isConstant = (value: number, feature: number): boolean => scale?.data[feature] === 1 && Math.abs(value) < 0.5;
  const spread =
    (std ?? variance) === undefined || isOff('with_std')
      ? { std: mapView(mean!, () => 1), variance: undefined, count: undefined }
      : { variance: variance && mapView(variance, (value, feature) => (isConstant(value, feature) ? 0 : value)) };
  return { ...arrays, ...spread, ...(isOff('with_mean') && { mean: mapView(mean!, () => 0), count: undefined }) };
}

/** Ten times float32's epsilon: `MinMaxScaler` never takes a wider span for a constant. */
const WIDEST_CONSTANT = 10 * 2 ** -23;

/** The arrays, and the range that `scale_` and `min_` lead to where the file does not state it. */
export function asMinMaxScaler(
  arrays: Arrays,
  attribute: Attributes,
  stated?: number[],
): [Arrays, number[] | undefined] {
  const [scale, shift] = [attribute('scale_'), attribute('min_')];
  const { min, max } = arrays as Required<Arrays>;
  if (scale?.data.length !== max.data.length || min.data.length !== max.data.length) return [arrays, stated];
  const spans = toFloat64(max).map((top, feature) => top - min.data[feature]);
  // A span that was divided by leaves a large scale.
  const isConstant = (feature: number): boolean =>
    spans[feature] < WIDEST_CONSTANT && scale.data[feature] * WIDEST_CONSTANT < 0.01;
  const followed = { ...arrays, max: mapView(max, (top, feature) => (isConstant(feature) ? min.data[feature] : top)) };
  if (stated !== undefined || shift === undefined) return [followed, stated];

  // The feature nearest to 0 for its span loses the fewest digits.
  const offsets = spans.map((_, feature) => Math.abs(min.data[feature] * scale.data[feature]));
  const best = offsets.reduce((found, offset, feature) => (offset < offsets[found] ? feature : found), 0);
  const low = shift.data[best] + min.data[best] * scale.data[best];
  const ends = [low, low + scale.data[best] * (isConstant(best) ? 1 : spans[best])].map(
    (end) => Number(end.toFixed(5)) + 0,
  );
  return [followed, ends[0] < ends[1] ? ends : undefined];
}
