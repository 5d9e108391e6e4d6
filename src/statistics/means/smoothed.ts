import { RunningTotal, type Decay, type Reading, type Summarizer } from '../../core/engine/index.js';
import { type TensorBatch } from '../../core/tensor/index.js';
import { loneSampleOf, meansOf, meanSummarizer, type MeanSummary } from './mean-summarizer.js';
import type { MeanSettings } from './options.js';
import { numberOf, RunningMean, totalMeans, type MeanRetention, type NumberMean } from './running-mean.js';
import { SampleSmoother, smoothNumber } from './smooth.js';

class SmoothedNumbers implements NumberMean {
  constructor(
    private readonly total: MeanSummary,
    private readonly decay: number,
  ) {}

  add(value: number): number {
    return smoothNumber(this.total, this.decay, value);
  }
}

/** A decayed mean never drops anything, so a non-finite value is kept out of it and shown in one result only. */
class Smoothing implements MeanRetention {
  numbers: NumberMean | undefined = undefined;
  private readonly decayed: RunningTotal<MeanSummary, TensorBatch>;
  private samples: SampleSmoother | undefined = undefined;
  /** The inputs since the last result that had a non-finite value to show. */
  private unshown: MeanSummary | undefined = undefined;

  constructor(
    private readonly summarizer: Summarizer<MeanSummary>,
    private readonly decay: Decay,
    private readonly showsNonFinite: boolean,
  ) {
    this.decayed = new RunningTotal(summarizer, decay);
  }

  get total(): MeanSummary | undefined {
    return this.decayed.total;
  }

  get isEmpty(): boolean {
    return this.decayed.isEmpty;
  }

  add(reading: Reading<TensorBatch>, now: number): void {
    const { decay, decayed, summarizer } = this;
    const { batch, layout } = reading;
    const skippedBefore = this.total?.skipped ?? 0;
    const sample = loneSampleOf(reading);
    // One sample has a pass of its own. It needs only that there is a summary, aged to now if the decay is by time.
    if (sample === undefined) decayed.add(reading, now);
    else if (decayed.isEmpty || typeof decay !== 'number') decayed.add({ ...reading, batch: undefined }, now);
    const total = this.total!;
    if (sample) (this.samples ??= new SampleSmoother(total)).add(sample, typeof decay === 'number' ? decay : 1);
    if (typeof decay === 'number' && layout.shape.length === 0) this.numbers ??= new SmoothedNumbers(total, decay);
    if (!this.showsNonFinite || total.skipped === skippedBefore) return;
    summarizer.add((this.unshown ??= summarizer.empty(total.features)), { ...batch!, skipNonFinite: false });
  }

  addNumber(value: number, now: number): void {
    if (this.numbers === undefined) this.decayed.addNumber(value, now);
    else this.numbers.add(value);
  }

  takeNumber(): number {
    const { unshown } = this;
    this.unshown = undefined;
    return numberOf(unshown ?? this.total);
  }

  takeMeans(out: Float64Array | undefined): Float64Array | undefined {
    const { unshown } = this;
    const means = totalMeans(this, out);
    if (unshown === undefined) return means;
    this.unshown = undefined;
    const counts = this.summarizer.counts(unshown);
    meansOf(unshown).forEach((value, feature) => {
      if (counts[feature] > 0 && !Number.isFinite(value)) means![feature] = value;
    });
    return means;
  }
}

/** One run of `smoothedMean`. */
export function startSmoothedMean(settings: MeanSettings): RunningMean {
  const { decay, nonFinite = 'propagate' } = settings;
  const summarizer = meanSummarizer();
  const keepingOut: MeanSettings = { ...settings, nonFinite: nonFinite === 'error' ? 'error' : 'skip' };
  return new RunningMean(summarizer, keepingOut, () => new Smoothing(summarizer, decay!, nonFinite === 'propagate'));
}
