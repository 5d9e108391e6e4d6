// Statistics that Python saved with numpy.savez, under plain names or scikit-learn's.
import { formatError, withinKey } from '../../core/checks/index.js';
import type { Moments } from '../../statistics/index.js';
import type { View } from '../../core/tensor/index.js';
import type { Zip } from '../zip/zip.js';
import { listNames } from '../list-names.js';
import { NPY_HEADER_LIMIT } from '../arrays/npy-header.js';
import { isPickledNpy, readNpyStrings } from '../arrays/npy.js';
import { describeZip, npzEntries, readNpzEntry } from '../arrays/npz.js';
import { fromNumpyArrays, type Arrays } from './bare-arrays.js';
import { asMinMaxScaler, asStandardScaler } from './scikit-learn.js';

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
