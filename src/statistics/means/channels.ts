// The two means, each for one stream of numbers or tensors.
import { shapeError } from '../../checks/index.js';
import { listAxes, readValue, shapeText, toOutput, type FeatureAxis, type Figure } from '../../tensor/index.js';
import { nonFiniteError, Track, type Channel, type Settings } from '../../engine/index.js';
import { meansOf, meanSummarizer, smoothNumber, type MeanSummary } from './mean-summarizer.js';
import { NumberWindow } from './number-window.js';

export class WindowedChannel implements Channel<Figure> {
  private readonly track: Track<MeanSummary>;
  /** The hot path, chosen by the first input. */
  private hotPath: NumberWindow | undefined = undefined;
  private readonly mayUseNumbers: boolean;

  constructor(
    private readonly settings: Settings,
    featureAxis: FeatureAxis | undefined,
  ) {
    this.track = new Track(meanSummarizer, settings, featureAxis, 'all');
    // Where tensors are pooled, one may follow a number.
    const pools = featureAxis !== undefined && listAxes(featureAxis, 1).length === 0;
    this.mayUseNumbers = typeof settings.window === 'number' && !settings.weight && !settings.mask && !pools;
  }

  add(value: unknown, weight: unknown, mask: unknown): Figure {
    if (this.hotPath !== undefined && Number.isFinite(value)) return this.hotPath.add(value as number);
    const read = readValue(value);
    if (typeof read === 'number' && this.mayUseNumbers && this.track.isEmpty) return this.addNumber(read);
    if (typeof read !== 'number' && this.hotPath !== undefined) {
      throw shapeError(`expected a number, got ${shapeText(read.shape)}; to pool them, set featureAxis: null`);
    }
    const { total, layout } = this.track.add(read, weight, mask);
    return toOutput(meansOf(total), layout.shape);
  }

  private addNumber(value: number): number {
    const { window, nonFinite } = this.settings;
    if (nonFinite === 'error' && !Number.isFinite(value)) throw nonFiniteError(value);
    this.hotPath ??= new NumberWindow(window as number, nonFinite === 'skip');
    return this.hotPath.add(value);
  }

  reset(): void {
    this.hotPath = undefined;
    this.track.reset();
  }
}

/** A decayed mean never drops anything, so a non-finite value is kept out of it and at most shown for its own step. */
export class SmoothedChannel implements Channel<Figure> {
  private readonly track: Track<MeanSummary>;
  private readonly showsNonFinite: boolean;
  private readonly decay: number;
  private skipped = 0;
  /** The track's total, while that is a mean of numbers. */
  private hotPath: MeanSummary | undefined = undefined;

  constructor(settings: Settings, featureAxis: FeatureAxis | undefined) {
    const { nonFinite = 'propagate' } = settings;
    this.decay = settings.decay!;
    this.showsNonFinite = nonFinite === 'propagate';
    this.track = new Track(
      meanSummarizer,
      { ...settings, nonFinite: this.showsNonFinite ? 'skip' : nonFinite },
      featureAxis,
      'all',
    );
  }

  add(value: unknown, weight: unknown, mask: unknown): Figure {
    if (this.hotPath !== undefined && Number.isFinite(value) && weight === undefined && mask === undefined) {
      return smoothNumber(this.hotPath, this.decay, value as number);
    }
    return this.addAny(value, weight, mask);
  }

  private addAny(value: unknown, weight: unknown, mask: unknown): Figure {
    const { total, layout, isEmpty } = this.track.add(value, weight, mask);
    this.hotPath = layout.shape.length === 0 && !isEmpty ? total : undefined;
    const means = meansOf(total);
    if (this.showsNonFinite && total.skipped > this.skipped) {
      const batch = this.track.check(value, weight, mask).batch!;
      const { features, table } = meanSummarizer.of({ ...batch, skipNonFinite: false });
      table.subarray(features, 2 * features).forEach((mean, feature) => {
        if (!Number.isFinite(mean)) means[feature] = mean;
      });
    }
    this.skipped = total.skipped;
    return toOutput(means, layout.shape);
  }

  reset(): void {
    this.skipped = 0;
    this.hotPath = undefined;
    this.track.reset();
  }
}
