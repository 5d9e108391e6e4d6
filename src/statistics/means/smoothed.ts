import {
  RunningTotal,
  type Decay,
  type Layout,
  type Reading,
  type Settings,
  type Summarizer,
} from '../../core/engine/index.js';
import { isPlain, type TensorBatch, type Figure } from '../../core/tensor/index.js';
import { meansOf, meanSummarizer, type MeanSummary } from './mean-summarizer.js';
import { meanOf, RunningMean, type MeanRetention, type NumberMean } from './running-mean.js';
import { smoothNumber, smoothSample } from './smooth.js';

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
    const { batch, samples, layout } = reading;
    const skippedBefore = this.total?.skipped ?? 0;
    const isOneSample = typeof decay === 'number' && samples === 1 && batch !== undefined && isPlain(batch);
    // One sample has a pass of its own, which needs only that there is a summary.
    if (!isOneSample || decayed.isEmpty) decayed.add(isOneSample ? { ...reading, batch: undefined } : reading, now);
    const total = this.total!;
    if (isOneSample) smoothSample(total, decay, batch);
    if (typeof decay === 'number' && layout.shape.length === 0) this.numbers ??= new SmoothedNumbers(total, decay);
    if (!this.showsNonFinite || total.skipped === skippedBefore) return;
    summarizer.add((this.unshown ??= summarizer.empty(total.features)), { ...batch!, skipNonFinite: false });
  }

  addNumber(value: number, now: number): void {
    if (this.numbers === undefined) this.decayed.addNumber(value, now);
    else this.numbers.add(value);
  }

  takeMean(layout: Layout): Figure {
    const { unshown } = this;
    const mean = meanOf(this.total, layout);
    if (unshown === undefined) return mean;
    this.unshown = undefined;
    const [shown, counts] = [meansOf(unshown), this.summarizer.counts(unshown)];
    if (typeof mean === 'number') return shown[0];
    shown.forEach((value, feature) => {
      if (counts[feature] > 0 && !Number.isFinite(value)) mean.data[feature] = value;
    });
    return mean;
  }
}

/** One run of `smoothedMean`. */
export function startSmoothedMean(settings: Settings): RunningMean<Smoothing> {
  const { decay, nonFinite = 'propagate' } = settings;
  const summarizer = meanSummarizer();
  const keepingOut: Settings = { ...settings, nonFinite: nonFinite === 'error' ? 'error' : 'skip' };
  return new RunningMean(summarizer, keepingOut, {
    retain: () => new Smoothing(summarizer, decay!, nonFinite === 'propagate'),
    present: ({ features, retention }) => retention.takeMean(features.layout),
  });
}
