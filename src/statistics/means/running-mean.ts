import { Engine, type Aggregate, type Features, type Retention, type Summarizer } from '../../core/engine/index.js';
import {
  createNdarray,
  isRecord,
  sizeOf,
  withFeatureNames,
  type TensorBatch,
  type Figure,
} from '../../core/tensor/index.js';
import { meansOf, type MeanSummary } from './mean-summarizer.js';
import type { MeanSettings } from './options.js';

/** A hot path: it takes a finite number of weight 1, and gives the mean. */
export interface NumberMean {
  add(value: number): number;
}

export interface MeanRetention extends Retention<MeanSummary, TensorBatch> {
  /** Set while numbers may bypass the engine. */
  readonly numbers?: NumberMean;
  /** The mean of a stream of numbers, where that is not just the mean of `total`. */
  takeNumber?(): number;
  /** The same for tensors, in `out` or a new array. `undefined` while nothing is kept. */
  takeMeans?(out: Float64Array | undefined): Float64Array | undefined;
}

export const numberOf = (total: MeanSummary | undefined): number =>
  total !== undefined && total.table[0] > 0 ? total.table[1] : NaN;

export const totalMeans = ({ total }: MeanRetention, out: Float64Array | undefined): Float64Array | undefined =>
  total && meansOf(total, out);

/** One run of a mean. Numbers bypass the engine where they can, alone or in records, and are then many times faster. */
export class RunningMean {
  readonly engine: Engine<MeanSummary, TensorBatch, Figure, MeanRetention>;
  /** The keys of the latest record, with their state. */
  private fields: { readonly key: string; readonly aggregate: Aggregate<MeanRetention> | undefined }[] = [];
  /** With `reuseOutput`, the buffer of each key or group. It goes when its group does. */
  private readonly reused: WeakMap<object, Float64Array> | undefined;

  constructor(
    summarizer: Summarizer<MeanSummary>,
    settings: MeanSettings,
    retain: (features: Features) => MeanRetention,
  ) {
    const present = (aggregate: Aggregate<MeanRetention>): Figure => this.present(aggregate);
    this.engine = new Engine(summarizer, settings, { retain, present, showsNewKeysOnly: true });
    this.reused = settings.reuseOutput ? new WeakMap() : undefined;
  }

  next(input: unknown): unknown {
    const { engine } = this;
    // Kept this short, the path of a number is inlined whole.
    const numbers = engine.single?.retention.numbers;
    if (numbers !== undefined && engine.isBare && Number.isFinite(input)) return numbers.add(input as number);
    return this.hasSameNumbers(input) ? this.addSameNumbers(input) : this.addAny(input);
  }

  private present(aggregate: Aggregate<MeanRetention>): Figure {
    const { features, retention } = aggregate;
    const { shape, columnNames } = features.layout;
    if (shape.length === 0) return retention.takeNumber?.() ?? numberOf(retention.total);
    const length = sizeOf(shape);
    const earlier = this.reused?.get(aggregate);
    // A reset may change the shape, and a subscriber may have transferred the buffer.
    const out = earlier?.length === length ? earlier : undefined;
    const means =
      (retention.takeMeans ? retention.takeMeans(out) : totalMeans(retention, out)) ??
      (out ?? new Float64Array(length)).fill(NaN);
    this.reused?.set(aggregate, means);
    return withFeatureNames(createNdarray(means, shape), columnNames);
  }

  private addAny(input: unknown): unknown {
    const { engine } = this;
    if (!engine.add(input)) return undefined;
    if (engine.isBare && isRecord(input) && !Object.hasOwn(input, '__proto__')) {
      this.fields = Object.keys(input).map((key) => ({ key, aggregate: engine.aggregates.get(key) }));
    }
    return engine.output();
  }

  /**
   * Whether an input has the keys of the record before it, all finite numbers again, so that nothing can fail. That makes
   * a record of five losses four times as fast.
   */
  private hasSameNumbers(input: unknown): input is Record<string, number> {
    const { fields } = this;
    if (fields.length === 0 || input?.constructor !== Object) return false;
    let place = 0;
    // V8 reads the fields of a `for…in` by position, and drops this very form of the check for own keys.
    for (const key in input) {
      const field = fields[place++];
      if (key !== field?.key || !Object.prototype.hasOwnProperty.call(input, key)) return false;
      if (field.aggregate?.retention.numbers === undefined || !Number.isFinite(input[key as keyof object]))
        return false;
    }
    return place === fields.length;
  }

  private addSameNumbers(record: Record<string, number>): Record<string, number> {
    const means: Record<string, number> = {};
    let place = 0;
    for (const key in record) means[key] = this.fields[place++].aggregate!.retention.numbers!.add(record[key]);
    return means;
  }
}
