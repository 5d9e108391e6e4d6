import { setField } from '../../core/checks/index.js';
import { Aggregate, Engine, type OneOrRecord } from '../../core/engine/index.js';
import { isRecord, toOutput, type Batch, type Figure } from '../../core/tensor/index.js';
import { meansOf, type MeanSummary } from './mean-summarizer.js';

/** A hot path: it takes a finite number of weight 1, and gives the mean. */
export interface NumberMean {
  add(value: number): number;
}

export class MeanAggregate extends Aggregate<MeanSummary, Batch> {
  /** Set while numbers may bypass the engine. */
  numbers: NumberMean | undefined = undefined;

  get mean(): Figure {
    const { total, features } = this;
    if (features.layout.shape.length === 0) return total.table[0] > 0 ? total.table[1] : NaN;
    return toOutput(meansOf(total), features.layout.shape);
  }

  override reset(): void {
    super.reset();
    this.numbers = undefined;
  }
}

/** One run of a mean. Of a record it emits only the keys that came. */
export abstract class RunningMean extends Engine<MeanSummary, Batch, Figure> {
  /** The hot path of a stream of numbers with no callbacks. */
  private numbers: NumberMean | undefined = undefined;
  /** The keys of the latest record and their hot paths, if it held only numbers. */
  private numberFields: { readonly key: string; readonly mean: NumberMean }[] = [];

  override next(input: unknown): OneOrRecord<Figure> | undefined {
    // Kept this short, the path of a number is inlined whole.
    if (this.numbers !== undefined && Number.isFinite(input)) return this.numbers.add(input as number);
    return this.hasSameNumbers(input) ? this.addSameNumbers(input) : this.addAny(input);
  }

  override output(): OneOrRecord<Figure> {
    if (this.single !== undefined || this.groupFeatures !== undefined) return super.output();
    const means: Record<string, Figure> = {};
    const { changed } = this.outputs;
    for (const key of changed) setField(means, key!, this.present(this.aggregates.get(key) as MeanAggregate));
    changed.clear();
    return means;
  }

  override reset(): void {
    super.reset();
    this.numbers = undefined;
    this.numberFields = [];
    if (this.groupFeatures === undefined) this.outputs.changed.clear();
  }

  protected present(aggregate: Aggregate<MeanSummary, Batch>): Figure {
    return (aggregate as MeanAggregate).mean;
  }

  private addAny(input: unknown): OneOrRecord<Figure> | undefined {
    if (!this.add(input)) return undefined;
    if (this.isBare) {
      this.numbers = (this.single as MeanAggregate | undefined)?.numbers;
      const keys = isRecord(input) ? Object.keys(input) : [];
      const fields = keys.map((key) => ({ key, mean: (this.aggregates.get(key) as MeanAggregate)?.numbers }));
      const areAllHot = fields.every(({ key, mean }) => mean !== undefined && key !== '__proto__');
      this.numberFields = areAllHot ? (fields as typeof this.numberFields) : [];
    }
    return this.output();
  }

  /** Whether an input has the keys of the record before it, all finite numbers again, so that nothing can fail. */
  private hasSameNumbers(input: unknown): input is Record<string, number> {
    const { numberFields } = this;
    if (numberFields.length === 0 || input?.constructor !== Object) return false;
    let place = 0;
    // V8 reads the fields of a `for…in` by position, and drops this very form of the check for own keys.
    for (const key in input) {
      if (key !== numberFields[place++]?.key || !Object.prototype.hasOwnProperty.call(input, key)) return false;
      if (!Number.isFinite(input[key as keyof object])) return false;
    }
    return place === numberFields.length;
  }

  private addSameNumbers(record: Record<string, number>): Record<string, Figure> {
    const means: Record<string, Figure> = {};
    let place = 0;
    for (const key in record) means[key] = this.numberFields[place++].mean.add(record[key]);
    return means;
  }
}
