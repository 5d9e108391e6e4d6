import {
  Engine,
  type Layout,
  type Presenter,
  type Retention,
  type Settings,
  type Summarizer,
} from '../../core/engine/index.js';
import {
  createNdarray,
  isRecord,
  sizeOf,
  withFeatureNames,
  type TensorBatch,
  type Figure,
} from '../../core/tensor/index.js';
import { meansOf, type MeanSummary } from './mean-summarizer.js';

/** A hot path: it takes a finite number of weight 1, and gives the mean. */
export interface NumberMean {
  add(value: number): number;
}

export interface MeanRetention extends Retention<MeanSummary, TensorBatch> {
  /** Set while numbers may bypass the engine. */
  readonly numbers?: NumberMean;
}

export function meanOf(total: MeanSummary | undefined, { shape, columnNames }: Layout): Figure {
  if (shape.length === 0) return total !== undefined && total.table[0] > 0 ? total.table[1] : NaN;
  const means = total === undefined ? new Float64Array(sizeOf(shape)).fill(NaN) : meansOf(total);
  return withFeatureNames(createNdarray(means, shape), columnNames);
}

/** One run of a mean. Numbers bypass the engine where they can, alone or in records, and are then many times faster. */
export class RunningMean<Kept extends MeanRetention> {
  readonly engine: Engine<MeanSummary, TensorBatch, Figure, Kept>;
  /** The keys of the latest record, with their state. */
  private fields: { readonly key: string; readonly aggregate: { retention: Kept } | undefined }[] = [];

  constructor(summarizer: Summarizer<MeanSummary>, settings: Settings, presenter: Presenter<Kept, Figure>) {
    this.engine = new Engine(summarizer, settings, { ...presenter, showsNewKeysOnly: true });
  }

  next(input: unknown): unknown {
    const { engine } = this;
    // Kept this short, the path of a number is inlined whole.
    const numbers = engine.single?.retention.numbers;
    if (numbers !== undefined && engine.isBare && Number.isFinite(input)) return numbers.add(input as number);
    return this.hasSameNumbers(input) ? this.addSameNumbers(input) : this.addAny(input);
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
