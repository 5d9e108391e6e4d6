// The hot paths of a decayed mean: each decays it and adds one value of weight 1 for each feature, in one pass.
import { byRow, forEachTile, type TensorBatch } from '../../core/tensor/index.js';
import { addPart, Form, leaveSums, meanTableOf, type MeanSummary } from './mean-summarizer.js';

/** For a finite number. Gives the mean. */
export function smoothNumber({ table }: MeanSummary, decay: number, value: number): number {
  table[0] *= decay;
  addPart(table, 1, 0, 1, value, 0);
  return table[1];
}

/** For a plain batch of one sample. A non-finite value is skipped, and its feature stands still. */
export function smoothSample(summary: MeanSummary, decay: number, batch: TensorBatch): void {
  const { features } = summary;
  leaveSums(summary);
  const weight = summary.weight * decay + 1;
  const flat = { ...batch, values: byRow(batch.values, batch), featureAxes: [], features: 1, skipNonFinite: false };
  let first = 0;
  forEachTile(flat, ({ rows: length, values }) => {
    let done = 0;
    if (summary.form === Form.Shared) {
      done = stepTowards(summary.table, features + first, 2 * features + first, values, length, weight);
      // From here on the weights differ.
      if (done < length) meanTableOf(summary).fill(weight, 0, first + done);
    }
    for (const { table } = summary; done < length; done++) {
      if (Number.isFinite(values[done])) {
        table[first + done] *= decay;
        addPart(table, features, first + done, 1, values[done], 0);
      } else {
        summary.skipped += 1;
      }
    }
    first += length;
  });
  summary.weight = weight;
}

/** Moves means of this total weight, and tells how many it moved before a step that is not finite. */
function stepTowards(
  table: Float64Array,
  meansAt: number,
  lowsAt: number,
  values: Float64Array,
  length: number,
  weight: number,
): number {
  // As in `addPart`, the step starts from the heavier side.
  const isValueHeavier = weight < 2;
  const share = isValueHeavier ? (1 - weight) / weight : 1 / weight;
  for (let index = 0; index < length; index++) {
    const mean = table[meansAt + index];
    const low = table[lowsAt + index];
    const start = isValueHeavier ? values[index] : mean;
    const step = (values[index] - mean - low) * share + (isValueHeavier ? 0 : low);
    if (step - step !== 0) return index;
    const moved = start + step;
    table[meansAt + index] = moved;
    table[lowsAt + index] = step - (moved - start);
  }
  return length;
}
