import { shapeError } from '../../core/checks/index.js';
import { retain, type Reading, type Settings, type Summarizer } from '../../core/engine/index.js';
import { listAxes, readTensor, shapeText, type TensorBatch, type FeatureAxis } from '../../core/tensor/index.js';
import { meanSummarizer, type MeanSummary } from './mean-summarizer.js';
import { NumberWindow } from './number-window.js';
import type { MeanSettings } from './options.js';
import { RingAndSummaries } from './ring-and-summaries.js';
import { numberOf, RunningMean, type MeanRetention } from './running-mean.js';

/** Whether a stream that starts with a number has only numbers of weight 1, for a window that counts inputs. */
function suitsNumberWindow({ window, weight, mask, groupBy }: Settings, featureAxis: FeatureAxis | undefined): boolean {
  // Where tensors are pooled, one may follow a number.
  const pools = featureAxis !== undefined && listAxes(featureAxis, 1).length === 0;
  return typeof window === 'number' && !weight && !mask && !groupBy && !pools;
}

function windowSummarizer(settings: Settings): Summarizer<MeanSummary> {
  const summarizer = meanSummarizer();
  const { reader } = summarizer;
  const read: typeof reader.read = (value, weight, mask, context) => {
    if (context.layout?.shape.length !== 0 || !suitsNumberWindow(settings, context.featureAxis)) {
      return reader.read(value, weight, mask, context);
    }
    const view = readTensor(value);
    if (view.shape.length === 0) return reader.read(view, weight, mask, context);
    throw shapeError(`expected a number, got ${shapeText(view.shape)}; to pool them, set featureAxis: null`);
  };
  return { ...summarizer, reader: { ...reader, read } };
}

/** It keeps plain numbers in a `NumberWindow`, in place of a summary for each. A stream of tensors gets `summaries`. */
class NumbersOrSummaries implements MeanRetention {
  numbers: NumberWindow | undefined = undefined;
  /** The mean of `numbers`. */
  private latest = NaN;

  constructor(
    private readonly summaries: RingAndSummaries,
    private readonly settings: Settings,
  ) {}

  get total(): MeanSummary | undefined {
    return this.summaries.total;
  }

  get isEmpty(): boolean {
    return this.summaries.isEmpty;
  }

  add(reading: Reading<TensorBatch>, now: number): void {
    const { layout, batch } = reading;
    if (batch === undefined || layout.shape.length > 0) this.summaries.add(reading, now);
    else this.addNumber(batch.values.data[batch.values.offset]);
  }

  takeNumber(): number {
    return this.numbers === undefined ? numberOf(this.total) : this.latest;
  }

  takeMeans(out: Float64Array | undefined): Float64Array | undefined {
    return this.summaries.takeMeans(out);
  }

  addNumber(value: number): void {
    this.numbers ??= new NumberWindow(this.settings.window as number, this.settings.nonFinite === 'skip');
    this.latest = this.numbers.add(value);
  }
}

/** One run of `windowedMean`. */
export function startWindowedMean(settings: MeanSettings): RunningMean {
  const { window } = settings;
  const summarizer = windowSummarizer(settings);
  return new RunningMean(summarizer, settings, ({ featureAxis }) => {
    if (typeof window !== 'number') return retain(summarizer, settings);
    const summaries = new RingAndSummaries(summarizer, window);
    return suitsNumberWindow(settings, featureAxis) ? new NumbersOrSummaries(summaries, settings) : summaries;
  });
}
