import type { Features, Reading, Settings, Summarizer } from '../../core/engine/index.js';
import { isPlain, toOutput, type Batch, type Figure } from '../../core/tensor/index.js';
import { meansOf, meanSummarizer, meanTableOf, type MeanSummary } from './mean-summarizer.js';
import { MeanAggregate, RunningMean, type NumberMean } from './running-mean.js';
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

/** A decayed mean never drops anything, so a non-finite value is kept out of it and at most shown for its own step. */
class SmoothedAggregate extends MeanAggregate {
  /** The means of the latest input, if it had values that are to be shown. */
  private nonFiniteMeans: Float64Array | undefined = undefined;

  constructor(
    summarizer: Summarizer<MeanSummary>,
    features: Features,
    private readonly settings: Settings,
  ) {
    super(summarizer, features, settings);
  }

  override get mean(): Figure {
    const shown = this.nonFiniteMeans;
    if (shown === undefined) return super.mean;
    const means = meansOf(this.total).map((mean, feature) => (Number.isFinite(shown[feature]) ? mean : shown[feature]));
    return toOutput(means, this.features.layout.shape);
  }

  override add(reading: Reading<Batch>, now: number): void {
    const { decay, nonFinite = 'propagate' } = this.settings;
    const skippedBefore = this.retention.total?.skipped ?? 0;
    const { batch, samples, layout } = reading;
    if (typeof decay === 'number' && samples === 1 && batch !== undefined && isPlain(batch)) {
      this.features.adopt(layout, true);
      smoothSample(this.retention.total ?? this.retention.open(batch.features, samples, now), decay, batch);
    } else {
      super.add(reading, now);
    }
    const { total } = this.retention;
    this.nonFiniteMeans = undefined;
    if (total === undefined) return;
    if (typeof decay === 'number' && reading.layout.shape.length === 0)
      this.numbers ??= new SmoothedNumbers(total, decay);
    if (nonFinite !== 'propagate' || total.skipped === skippedBefore) return;

    const { features } = total;
    const own = this.summarizer.empty(features);
    this.summarizer.add(own, { ...reading.batch!, skipNonFinite: false });
    this.nonFiniteMeans = meanTableOf(own).subarray(features, 2 * features);
  }

  override addNumber(value: number, now: number): void {
    this.nonFiniteMeans = undefined;
    if (this.numbers === undefined) super.addNumber(value, now);
    else this.numbers.add(value);
  }

  override reset(): void {
    super.reset();
    this.nonFiniteMeans = undefined;
  }
}

/** One run of `smoothedMean`. */
export class SmoothedMean extends RunningMean {
  constructor(private readonly given: Settings) {
    super(meanSummarizer(), { ...given, nonFinite: given.nonFinite === 'error' ? 'error' : 'skip' });
  }

  protected override createAggregate(features: Features): MeanAggregate {
    return new SmoothedAggregate(this.summarizer, features, this.given);
  }
}
