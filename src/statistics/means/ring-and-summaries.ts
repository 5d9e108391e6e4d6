import { SummaryWindow, type Reading, type Summarizer } from '../../core/engine/index.js';
import { hasMeanKernels } from '../../core/kernels/index.js';
import { loneSampleOf, MOST_ADDITIONS, sharedMeans, type MeanSummary } from './mean-summarizer.js';
import type { TensorBatch } from '../../core/tensor/index.js';
import { totalMeans, type MeanRetention } from './running-mean.js';
import { TensorWindow } from './tensor-window.js';

/**
 * The last `size` inputs. Whole tensors go to a ring, and whatever that cannot take, such as a masked one, to a window
 * of summaries. Each input leaves an empty place in the other, so an odd one costs time only until it has left.
 */
export class RingAndSummaries implements MeanRetention {
  private ring: TensorWindow | undefined = undefined;
  private summaries: SummaryWindow<MeanSummary, TensorBatch> | undefined = undefined;
  /** The inputs since the latest that went to `summaries`. */
  private ringStreak = 0;

  constructor(
    private readonly summarizer: Summarizer<MeanSummary>,
    private readonly size: number,
  ) {}

  get isEmpty(): boolean {
    return this.ring === undefined && this.summaries === undefined;
  }

  get total(): MeanSummary | undefined {
    const { ring } = this;
    const rest = this.summaries?.total;
    if (!ring?.count) return rest;
    const total = sharedMeans(ring.elements, ring.count, (means) => ring.writeMeans(means));
    if (rest !== undefined) this.summarizer.merge(total, rest);
    return total;
  }

  add(reading: Reading<TensorBatch>, now: number): void {
    if (!this.addToRing(reading)) return this.openSummaries().add(reading, now);
    this.ringStreak += 1;
    if (this.ringStreak >= this.size) this.summaries = undefined;
    this.summaries?.add({ ...reading, batch: undefined }, now);
  }

  addNumber(value: number, now: number): void {
    this.openSummaries().addNumber(value, now);
  }

  takeMeans(out: Float64Array | undefined): Float64Array | undefined {
    const { ring } = this;
    if (ring === undefined || this.summaries !== undefined) return totalMeans(this, out);
    return ring.writeMeans(out ?? new Float64Array(ring.elements));
  }

  private addToRing(reading: Reading<TensorBatch>): boolean {
    const { batch } = reading;
    const { ring, size } = this;
    const values =
      size <= MOST_ADDITIONS && batch && hasMeanKernels(batch.features) ? loneSampleOf(reading) : undefined;
    if (values && (ring === undefined || (ring.count === 0 && !ring.suits(values)))) {
      this.ring = new TensorWindow(size, batch!.features, values);
    }
    return this.ring?.add(values, batch?.skipNonFinite ?? false) ?? false;
  }

  private openSummaries(): SummaryWindow<MeanSummary, TensorBatch> {
    this.ringStreak = 0;
    return (this.summaries ??= new SummaryWindow(this.summarizer, this.size));
  }
}
