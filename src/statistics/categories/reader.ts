import { describe, shapeError, typeError } from '../../core/checks/index.js';
import { NUMBERS, readSampleList, takeSamples, type Reader, type SampleList } from '../../core/engine/index.js';
import { isTensor, readTensor, shapeText, toFloat64 } from '../../core/tensor/index.js';
import { isCategorySample } from './category.js';
import type { CategorySample } from './types.js';

export type CategoryBatch = SampleList<CategorySample>;

function readList(list: readonly unknown[]): readonly CategorySample[] {
  for (let row = 0; row < list.length; row++) {
    if (isCategorySample(list[row])) continue;
    throw typeError(
      `expected a string, a number or a boolean, got ${describe(list[row])} in row ${row}; ` +
        'give a flat list, as with select: (rows) => rows.map((row) => row.label), or use scanProfile for whole rows',
    );
  }
  return list as CategorySample[];
}

function readColumn(tensor: unknown): Float64Array {
  const view = readTensor(tensor);
  if (view.shape.slice(1).every((length) => length === 1)) return toFloat64(view);
  throw shapeError(
    `expected one category for each row, got shape ${shapeText(view.shape)}; ` +
      'for scores or one-hot labels give their argMax, and to count every element flatten the tensor',
  );
}

export const categoryReader: Reader<CategoryBatch> = {
  splitsRecords: true,
  values: {
    expected: 'a string, a number, a boolean or a list',
    hasType: (value) => value !== undefined && (isCategorySample(value) || isTensor(value)),
  },
  read(value, weight, mask) {
    const isOne = isCategorySample(value);
    const samples = isOne ? [value] : Array.isArray(value) ? readList(value) : readColumn(value);
    const batch = readSampleList(samples, weight, mask);
    return { layout: NUMBERS, batch, samples: samples.length, rows: isOne ? undefined : samples.length };
  },
  takeRows: takeSamples,
};
