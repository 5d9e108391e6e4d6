import { describe, getField, setField, typeError, withinKey } from '../checks/index.js';
import { isRecord, isTensor } from '../tensor/index.js';
import { ByKey, type Mirrored } from './by-key.js';
import type { Settings } from './options.js';
import { ResetKey } from './reset-key.js';

/** What measures one stream of numbers or tensors. */
export interface Channel<Output> {
  add(value: unknown, weight: unknown, mask: unknown): Output;
  reset(): void;
}

export function isValue(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'boolean' || isTensor(value);
}

/** The weights or mask for one key: its own from a record, otherwise the shared one. */
export function weightsOf(weights: unknown, key: string): unknown {
  return isRecord(weights) ? (getField(weights, key) ?? undefined) : weights;
}

/** Tensors by key that are for none of a record's fields are misnamed, and would silently do nothing. */
export function checkKeysMatch(name: string, byKey: unknown, record: Record<string, unknown>): void {
  if (!isRecord(byKey) || Object.keys(byKey).some((key) => key in record) || !Object.values(byKey).some(isTensor))
    return;
  throw typeError(`expected the ${name} to share a key with ${describe(record)}, got ${describe(byKey)}`);
}

/** Routes a stream's inputs to one channel, or to a channel for each key of a record. */
export class Meter<Output, Measure extends Channel<Output>> {
  readonly channels = new ByKey<Measure>();
  /** The channel of a stream that has no records, at hand for hot paths. */
  single: Measure | undefined = undefined;
  readonly resetKey: ResetKey | undefined;
  /** Whether there is no callback to run, so that an input goes straight to its channel. */
  readonly isBare: boolean;
  /** The keys of the latest record and their channels, if it held only numbers. */
  private numberFields: { readonly key: string; readonly channel: Measure }[] = [];
  /** How the user can pick fields, for messages. */
  advice = 'pick what to measure, as with select: (entry) => entry.metrics';

  constructor(
    readonly settings: Settings,
    private readonly openChannel: (key: string | undefined) => Measure,
    private readonly checkFirstRecord?: (record: Record<string, unknown>) => void,
  ) {
    this.resetKey = ResetKey.for(settings.resetOn);
    this.isBare = !(this.resetKey || settings.select || settings.weight || settings.mask);
  }

  reset(): void {
    this.channels.forEach((channel) => channel.reset());
  }

  /** Runs the user's callbacks on an input and measures it. `undefined` if there was nothing to measure. */
  add(input: unknown): Mirrored<Output> | undefined {
    if (input === null || input === undefined) return undefined;
    if (this.isBare) {
      return this.hasSameNumbers(input) ? this.addSameNumbers(input) : this.addValue(input, undefined, undefined);
    }
    const { select, weight, mask } = this.settings;
    if (this.resetKey?.changes(input)) this.reset();
    const value = select === undefined ? input : select(input);
    if (value === null || value === undefined) return undefined;
    return this.addValue(value, weight && requireWeight(weight(input)), mask?.(input) ?? undefined);
  }

  addValue(value: unknown, weight: unknown, mask: unknown): Mirrored<Output> {
    if (typeof value === 'number' && this.single !== undefined) return this.single.add(value, weight, mask);
    if (isRecord(value)) return this.addRecord(value, weight, mask);
    if (!isValue(value)) {
      throw typeError(`expected a number, a tensor or a record of those, got ${describe(value)}; ${this.advice}`);
    }
    const channel = this.channelFor(undefined);
    const output = channel.add(value, weight, mask);
    this.keep(undefined, channel);
    return output;
  }

  private addRecord(record: Record<string, unknown>, weight: unknown, mask: unknown): Record<string, Output> {
    if (this.single || this.channels.size === 0) this.checkFirstRecord?.(record);
    checkKeysMatch('weight', weight, record);
    checkKeysMatch('mask', mask, record);
    const outputs: Record<string, Output> = {};
    const fields: typeof this.numberFields = [];
    let holdsOnlyNumbers = true;
    this.forEachField(record, (field, key) => {
      const channel = this.channelFor(key);
      setField(outputs, key, channel.add(field, weightsOf(weight, key), weightsOf(mask, key)));
      this.keep(key, channel);
      fields.push({ key, channel });
      holdsOnlyNumbers &&= Number.isFinite(field) && key !== '__proto__';
    });
    this.numberFields = holdsOnlyNumbers ? fields : [];
    return outputs;
  }

  /** Whether an input has the keys of the record before it, all finite numbers again, so that nothing can fail. */
  private hasSameNumbers(input: object): input is Record<string, number> {
    const { numberFields } = this;
    if (numberFields.length === 0 || input.constructor !== Object) return false;
    let place = 0;
    // V8 reads the fields of a `for…in` by position, and drops this very form of the check for own keys.
    for (const key in input) {
      if (key !== numberFields[place++]?.key || !Object.prototype.hasOwnProperty.call(input, key)) return false;
      if (!Number.isFinite(input[key as keyof object])) return false;
    }
    return place === numberFields.length;
  }

  private addSameNumbers(record: Record<string, number>): Record<string, Output> {
    const outputs: Record<string, Output> = {};
    let place = 0;
    for (const key in record) outputs[key] = this.numberFields[place++].channel.add(record[key], undefined, undefined);
    return outputs;
  }

  /** Visits the fields that are present. An error of ours names its key. */
  forEachField(record: Record<string, unknown>, visit: (field: unknown, key: string) => void): void {
    for (const key of Object.keys(record)) {
      const field = record[key];
      if (field === null || field === undefined) continue;
      withinKey(key, () => {
        if (!isValue(field)) throw typeError(`expected a number or a tensor, got ${describe(field)}; ${this.advice}`);
        visit(field, key);
      });
    }
  }

  /** The channel of a key (`undefined` outside a record). A new one is not remembered until `keep`. */
  channelFor(key: string | undefined): Measure {
    return this.channels.find(key) ?? this.openChannel(key);
  }

  keep(key: string | undefined, channel: Measure): void {
    this.channels.set(key, channel);
    if (key === undefined) this.single = channel;
  }
}

export function requireWeight(weight: unknown): unknown {
  if (weight !== undefined && weight !== null) return weight;
  throw typeError(`expected weight to return a number or a tensor, got ${weight}; return 1 for an ordinary input`);
}
