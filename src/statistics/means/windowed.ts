import { shapeError } from '../../core/checks/index.js';
import type { Features, Reading, Settings, Summarizer } from '../../core/engine/index.js';
import { listAxes, readTensor, shapeText, type Batch, type FeatureAxis, type Figure } from '../../core/tensor/index.js';
import { meanSummarizer, type MeanSummary } from './mean-summarizer.js';
import { NumberWindow } from './number-window.js';
import { MeanAggregate, RunningMean } from './running-mean.js';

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

/** It keeps plain numbers in a `NumberWindow`, in place of a summary for each. */
class NumberWindowAggregate extends MeanAggregate {
  private latest = NaN;

  constructor(
    summarizer: Summarizer<MeanSummary>,
    features: Features,
    private readonly settings: Settings,
  ) {
    super(summarizer, features, settings);
  }

  override get mean(): Figure {
    return this.numbers === undefined ? super.mean : this.latest;
  }

  override add(reading: Reading<Batch>, now: number): void {
    const { layout, batch } = reading;
    if (batch === undefined || layout.shape.length > 0) return super.add(reading, now);
    this.features.adopt(layout, true);
    this.addNumber(batch.values.data[batch.values.offset]);
  }

  override addNumber(value: number): void {
    this.numbers ??= new NumberWindow(this.settings.window as number, this.settings.nonFinite === 'skip');
    this.latest = this.numbers.add(value);
  }
}

/** One run of `windowedMean`. */
export class MeanOfWindow extends RunningMean {
  constructor(settings: Settings) {
    super(windowSummarizer(settings), settings);
  }

  protected override createAggregate(features: Features): MeanAggregate {
    const Kind = suitsNumberWindow(this.settings, features.featureAxis) ? NumberWindowAggregate : MeanAggregate;
    return new Kind(this.summarizer, features, this.settings);
  }
}
