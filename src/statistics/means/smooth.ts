// The hot paths of a decayed mean: each decays it and adds one value of weight 1 for each feature, in one pass.
import { hasMeanKernels, RowMemory, smoothRow } from '../../core/kernels/index.js';
import { gather, type View } from '../../core/tensor/index.js';
import { addPart, Form, leaveSums, meanTableOf, type MeanSummary } from './mean-summarizer.js';

/** Some values of the sample at hand. */
const stretch = /* @__PURE__ */ new Float64Array(1024);

/** For a finite number. Gives the mean. */
export function smoothNumber({ table }: MeanSummary, decay: number, value: number): number {
  table[0] *= decay;
  addPart(table, 1, 0, 1, value, 0);
  return table[1];
}

/** Adds samples to one summary. A non-finite value is skipped, and its feature stands still. */
export class SampleSmoother {
  /** Where the summary's table is, if kernels can work on it. */
  private readonly memory: RowMemory | undefined = undefined;

  constructor(private readonly summary: MeanSummary) {
    const { features } = summary;
    leaveSums(summary);
    if (!hasMeanKernels(features)) return;
    this.memory = new RowMemory(3, features);
    // A table of three rows is never replaced.
    summary.table = this.memory.adopt(summary.table);
  }

  add(sample: View, decay: number): void {
    const { summary, memory } = this;
    const { features, table } = summary;
    shareEqualWeights(summary);
    const before = summary.weight * decay;
    let done = 0;
    if (memory !== undefined && summary.form === Form.Shared) {
      const [means, lows] = [table.subarray(features, 2 * features), table.subarray(2 * features, 3 * features)];
      done = smoothRow(memory, means, lows, sample, before);
    }
    for (; done < features; done += stretch.length) {
      const length = Math.min(stretch.length, features - done);
      gather(sample, done, length, stretch);
      smoothStretch(summary, done, length, decay, before);
    }
    summary.weight = before + 1;
  }
}

/** After a skipped value, a feature's weight catches up with the others as both near their limit. */
function shareEqualWeights(summary: MeanSummary): void {
  if (summary.form !== Form.Means || summary.features === 1) return;
  const { table, features } = summary;
  for (let feature = 1; feature < features; feature++) if (table[feature] !== table[0]) return;
  summary.form = Form.Shared;
  summary.weight = table[0];
}

/** Adds `stretch` to the features from `first` on. `before` is their decayed weight, if they share one. */
function smoothStretch(summary: MeanSummary, first: number, length: number, decay: number, before: number): void {
  const { features, table } = summary;
  let done = 0;
  if (summary.form === Form.Shared) {
    done = stepTowards(table, features + first, 2 * features + first, length, before);
    // From here on the weights differ.
    if (done < length) meanTableOf(summary).fill(before + 1, 0, first + done);
  }
  for (; done < length; done++) {
    if (Number.isFinite(stretch[done])) {
      table[first + done] *= decay;
      addPart(table, features, first + done, 1, stretch[done], 0);
    } else {
      summary.skipped += 1;
    }
  }
}

/** Moves means of the weight `before`, and tells how many it moved before a step that is not finite. */
function stepTowards(table: Float64Array, meansAt: number, lowsAt: number, length: number, before: number): number {
  // As in `addPart`, the step starts from the heavier side.
  const isValueHeavier = before < 1;
  const share = (isValueHeavier ? -before : 1) / (before + 1);
  const lowShare = before / (before + 1);
  for (let index = 0; index < length; index++) {
    const mean = table[meansAt + index];
    const low = table[lowsAt + index];
    const start = isValueHeavier ? stretch[index] : mean;
    const step = (stretch[index] - mean) * share + low * lowShare;
    if (step - step !== 0) return index;
    const moved = start + step;
    table[meansAt + index] = moved;
    table[lowsAt + index] = step - (moved - start);
  }
  return length;
}
