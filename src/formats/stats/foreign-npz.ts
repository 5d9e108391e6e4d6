// Statistics that Python saved with numpy.savez, under plain names or scikit-learn's.
import { formatError } from '../../checks/index.js';
import type { Moments } from '../../statistics/index.js';
import { sameList, type View } from '../../tensor/index.js';
import type { Zip } from '../binary/zip.js';
import { listNames } from '../list-names.js';
import { describeZip, npzEntries, readNpzEntry } from '../tensors/npz.js';
import { fromNumpyFigures } from './figures.js';

/** Wide enough for figures that were rounded to float16. */
const AGREEMENT = 1e-2;

export function readForeignNpz(zip: Zip): Moments {
  const entries = npzEntries(zip);
  if (entries.size === 0) throw formatError(`expected statistics, got ${describeZip(zip)}`);
  const find = (...keys: string[]): string | undefined => keys.find((key) => entries.has(key));
  const read = (key: string | undefined): View | undefined =>
    key === undefined ? undefined : readNpzEntry(zip, key, entries.get(key)!);

  const mean = find('mean', 'mean_');
  const variance = find('variance', 'var', 'var_');
  // StandardScaler's scale_ is 1 for a constant feature, so var_ says more. MinMaxScaler's scale_ is no std at all.
  const std = find('std', ...(mean && !variance ? ['scale_'] : []));
  const min = find('min', 'data_min_');
  const max = find('max', 'data_max_');
  const isComplete = mean === undefined ? min && max : (std ?? variance);
  if (!isComplete) {
    const expected = "mean and std, min and max, or the attributes of scikit-learn's StandardScaler or MinMaxScaler";
    throw formatError(`expected arrays named ${expected}, got ${listNames([...entries.keys()])}`);
  }

  const arrays = {
    ...(mean && { mean: read(mean), std: read(std), variance: read(variance) }),
    count: read(find('counts', 'count', 'n_samples_seen_')),
    min: read(min),
    max: read(max),
  };
  if (arrays.std && arrays.variance) checkAgreement(arrays.std, arrays.variance);
  const range = read(find('feature_range'));
  return fromNumpyFigures(arrays, range && Array.from(range.data.subarray(0, 3)));
}

/** After an edit to one of the two, there is no telling which was meant. */
function checkAgreement(std: View, variance: View): void {
  const differs = (value: number, feature: number): boolean =>
    Math.abs(value - Math.sqrt(variance.data[feature])) > AGREEMENT * value;
  if (!sameList(std.shape, variance.shape) || std.data.some(differs)) {
    throw formatError('expected std to be the square root of variance, got other values; save only one of them');
  }
}
