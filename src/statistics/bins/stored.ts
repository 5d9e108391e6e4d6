import { formatError } from '../../core/checks/index.js';
import { storedField, storedWeights, type StoredFields } from '../../core/engine/index.js';
import { concat } from '../../core/tensor/index.js';
import { keyOf, MOST_DROPPED_BITS } from './keys.js';
import type { SortedBins } from './sorted-bins.js';

/** The bins of several features or classes, one after another. */
export function packBins(sets: readonly SortedBins[]): StoredFields {
  const keys = sets.map((set) => set.keys);
  const weights = sets.map((set) => set.weights);
  return {
    droppedBits: Float64Array.from(sets, ({ droppedBits }) => droppedBits),
    binsPerFeature: Float64Array.from(keys, ({ length }) => length),
    binKeys: concat(Float64Array, keys),
    binWeights: concat(Float64Array, weights),
  };
}

function checkWholeNumber(name: string, value: number, most: number): void {
  if (Number.isInteger(value) && value <= most) return;
  throw formatError(`expected "${name}" to hold whole numbers up to ${most}, got ${value}`);
}

/** The reverse of `packBins`. It throws a `FormatError` for fields that no `BinCounter` with these settings gives. */
export function unpackBins(fields: StoredFields, sets: number, maxBins: number, weightsPerBin: number): SortedBins[] {
  const allDroppedBits = storedWeights(fields, 'droppedBits', sets);
  const lengths = storedWeights(fields, 'binsPerFeature', sets);
  for (const bits of allDroppedBits) checkWholeNumber('droppedBits', bits, MOST_DROPPED_BITS);
  for (const length of lengths) checkWholeNumber('binsPerFeature', length, maxBins);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  const allKeys = storedField(fields, 'binKeys', total);
  const allWeights = storedWeights(fields, 'binWeights', total * weightsPerBin);
  let end = 0;
  return Array.from(allDroppedBits, (droppedBits, set) => {
    const start = end;
    end += lengths[set];
    const keys = allKeys.subarray(start, end).map((key) => key + 0);
    keys.forEach((key, bin) => {
      if (keyOf(key, droppedBits) === key && (bin === 0 || key > keys[bin - 1])) return;
      throw formatError(`expected "binKeys" to be rising numbers with ${droppedBits} bits dropped, got ${key}`);
    });
    return { droppedBits, keys, weights: allWeights.slice(start * weightsPerBin, end * weightsPerBin) };
  });
}
