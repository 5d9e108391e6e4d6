// Statistics that Python saved with numpy.savez, under plain names or scikit-learn's.
import { formatError, listNames, withinKey } from '../../core/checks/index.js';
import type { Moments } from '../../statistics/index.js';
import { rowMajorView, toFloat64, type View } from '../../core/tensor/index.js';
import type { Zip } from '../zip/zip.js';
import { NPY_HEADER_LIMIT } from '../arrays/npy-header.js';
import { isPickledNpy, readNpyStrings } from '../arrays/npy.js';
import { describeZip, npzEntries, readNpzEntry } from '../arrays/npz.js';
import { fromNumpyArrays, type Arrays } from './bare-arrays.js';

export function readForeignNpz(zip: Zip): Moments {
  const entries = npzEntries(zip);
  if (entries.size === 0) throw formatError(`expected statistics, got ${describeZip(zip)}`);
  // A pickle is never opened. An attribute that is None is saved as one, and so are names from a data frame.
  const isPlain = (key: string): boolean =>
    withinKey(key, () => !isPickledNpy(zip.head(entries.get(key)!, NPY_HEADER_LIMIT)));
  const find = (...keys: string[]): string | undefined =>
    keys.find((key) => entries.has(key) && (!key.endsWith('_') || isPlain(key)));
  const read = (key: string | undefined): View | undefined =>
    key === undefined ? undefined : readNpzEntry(zip, key, entries.get(key)!);

  const mean = find('mean', 'mean_');
  const variance = find('variance', 'var', 'var_');
  // StandardScaler's scale_ is 1 for a constant feature, so var_ says more. MinMaxScaler's scale_ is no std at all.
  const std = find('std', ...(mean && !variance ? ['scale_'] : []));
  const min = find('min', 'data_min_');
  const max = find('max', 'data_max_');
  const isComplete = mean === undefined ? min && max : (std ?? variance ?? mean === 'mean_');
  if (!isComplete) {
    const expected = "mean and std, min and max, or the attributes of scikit-learn's StandardScaler or MinMaxScaler";
    throw formatError(`expected arrays named ${expected}, got ${listNames([...entries.keys()])}`);
  }

  const arrays: Arrays = {
    ...(mean && { mean: read(mean), std: read(std), variance: read(variance) }),
    count: read(find('counts', 'count', 'n_samples_seen_')),
    min: read(min),
    max: read(max),
  };
  // One of our files that was edited in NumPy keeps what it says of scaling.
  const wasOurs = entries.has('meanLow');
  const stated = read(find(wasOurs ? 'range' : 'feature_range'));
  const range = stated && Array.from(stated.data.subarray(0, 3));
  const namesKey = find('feature_names_in_', 'feature_names');
  const names =
    namesKey === undefined ? undefined : withinKey(namesKey, () => readNpyStrings(zip.read(entries.get(namesKey)!)));
  const attribute = (name: string): View | undefined => read(find(name));
  if (mean === 'mean_') return fromNumpyArrays(asStandardScaler(arrays, attribute), range, names);
  const isMinMax = mean === undefined && min === 'data_min_';
  const [values, target] = isMinMax ? asMinMaxScaler(arrays, attribute, range) : [arrays, range];
  const inputScale = wasOurs ? attribute('inputScale')?.data[0] : undefined;
  const clipsToRange = (wasOurs || isMinMax) && attribute(wasOurs ? 'clipsToRange' : 'clip')?.data[0] === 1;
  return {
    ...fromNumpyArrays(values, target, names),
    ...(inputScale && { inputScale }),
    ...(clipsToRange && { clipsToRange }),
  };
}

// Where a scaler of scikit-learn does other than its values suggest, the values are set to what it does.

type Attributes = (name: string) => View | undefined;

const mapView = (view: View, change: (value: number, feature: number) => number): View =>
  rowMajorView(toFloat64(view).map(change), view.shape);

/** With no count such statistics scale data but do not merge, as they are no longer the data's own. */
function asStandardScaler(arrays: Arrays, attribute: Attributes): Arrays {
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
function asMinMaxScaler(arrays: Arrays, attribute: Attributes, stated?: number[]): [Arrays, number[] | undefined] {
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
