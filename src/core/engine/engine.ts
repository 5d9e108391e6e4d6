import { describe, rangeError, typeError } from '../checks/index.js';
import { isRecord } from '../tensor/index.js';
import { Aggregate } from './aggregate.js';
import { Features } from './features.js';
import { clockFor, durationOf, type Clock } from './forgetting.js';
import { DEFAULT_MAX_GROUPS, readGroupKeys, rowsByGroup } from './groups.js';
import type { Settings } from './options.js';
import { OutputRecord } from './output-record.js';
import type { OneOrRecord } from './output-types.js';
import { ByKey, checkKeysMatch, forEachField, isValue, weightsOf, type Key } from './records.js';
import type { Reading, Summarizer } from './statistic.js';

/** The state of one subscription to an operator: a result for each input, or `undefined` for none. */
export interface Accumulator<Output> {
  next(input: unknown, index: number): Output | undefined;
  reset(): void;
}

/** What one input brings to one key or group. */
interface Addition<State, Data> {
  readonly key: Key;
  readonly aggregate: Aggregate<State, Data>;
  readonly part: Reading<Data> | number;
}

const NO_RESET_KEY = {};

/**
 * What every statistic does with a stream: it runs the user's callbacks on each input, splits it by key or by group,
 * and adds the parts to their aggregates. All of an input is read before any of it is added, so one that fails changes
 * nothing. A subclass says what is shown of an aggregate.
 */
export abstract class Engine<State, Data, Output> implements Accumulator<OneOrRecord<Output>> {
  /** How the user can pick fields, for messages. */
  advice = 'pick what to measure, as with select: (entry) => entry.metrics';
  /** Called when the key of `resetOn` has changed, while all is still as it was. */
  beforeReset: (() => void) | undefined = undefined;
  readonly aggregates = new ByKey<Aggregate<State, Data>>();

  /** The aggregate of a stream that has no keys, at hand for hot paths. */
  protected single: Aggregate<State, Data> | undefined = undefined;
  /** Whether there is no callback to run and no clock to read. */
  protected readonly isBare: boolean;
  /** What all groups share, if there is a `groupBy`. */
  protected readonly groupFeatures: Features | undefined;
  protected readonly outputs = new OutputRecord(this.aggregates, (aggregate) => this.present(aggregate));
  /** The latest result of a `resetOn` that is a function. */
  protected resetKey: unknown = NO_RESET_KEY;
  private readonly clock: Clock | undefined;

  constructor(
    protected readonly summarizer: Summarizer<State, Data>,
    protected readonly settings: Settings,
  ) {
    const { select, weight, mask, resetOn, groupBy } = settings;
    this.clock = clockFor(settings);
    this.isBare = !(select || weight || mask || groupBy || this.clock || typeof resetOn === 'function');
    this.groupFeatures = groupBy && new Features(settings, undefined);
  }

  protected abstract present(aggregate: Aggregate<State, Data>): Output;

  next(input: unknown, index: number): OneOrRecord<Output> | undefined {
    return this.add(input) ? this.output(index) : undefined;
  }

  /** The result so far: one output, or a record of every key or group. `position` rises with each one. */
  output(position?: number): OneOrRecord<Output>;
  output(): OneOrRecord<Output> {
    if (this.single !== undefined) return this.present(this.single);
    if (this.groupFeatures !== undefined) this.expire();
    return this.outputs.take();
  }

  /** Measures an input, and tells whether it held anything to measure. */
  add(input: unknown): boolean {
    if (input === null || input === undefined) return false;
    const { select, weight, mask, resetOn, groupBy } = this.settings;
    if (typeof resetOn === 'function') this.resetIfChanged(resetOn(input));
    const value = select === undefined ? input : select(input);
    if (value === null || value === undefined) return false;

    const weights = weight && requireWeight(weight(input));
    const masks = mask?.(input) ?? undefined;
    if (groupBy === undefined) this.addValue(value, weights, masks);
    else this.commit(this.readGroups(value, weights, masks, readGroupKeys(groupBy(input))));
    return true;
  }

  addValue(value: unknown, weight?: unknown, mask?: unknown): void {
    const { single } = this;
    if (this.summarizer.reader.splitsRecords && isRecord(value)) {
      this.commit(this.readRecord(value, weight, mask));
    } else if (single === undefined) {
      this.checkIsValue(value);
      this.commit([this.read(undefined, this.aggregateFor(undefined), value, weight, mask)]);
    } else if (isPlainNumber(value, weight, mask) && single.takesNumbers) {
      single.addNumber(value, this.now());
    } else {
      this.checkIsValue(value);
      single.add(single.features.read(this.summarizer.reader, value, weight, mask, false), this.now());
    }
  }

  reset(): void {
    for (const [key, aggregate] of this.aggregates) {
      aggregate.reset();
      aggregate.features.isSettled = false;
      this.outputs.changed.add(key);
    }
    if (this.groupFeatures === undefined) return;
    this.groupFeatures.isSettled = false;
    this.aggregates.clear();
  }

  /** Whether the latest input calls for a result, whatever `emit` says. */
  get isDue(): boolean {
    return false;
  }

  /** Whether time alone will change the result. */
  get isDraining(): boolean {
    if (durationOf(this.settings.window) === undefined) return false;
    for (const { retention } of this.aggregates.values()) if (!retention.isEmpty) return true;
    return false;
  }

  /** Brings every time window up to now. A group that has emptied leaves. */
  expire(): void {
    if (durationOf(this.settings.window) === undefined) return;
    const now = this.now();
    const isGrouped = this.groupFeatures !== undefined;
    for (const [key, { retention }] of this.aggregates) {
      const hasChanged = retention.expire(now);
      const leaves = isGrouped && retention.isEmpty;
      // The means emit only the keys that are marked, which while they drain must be all of them.
      if (hasChanged || leaves || (!isGrouped && !retention.isEmpty)) this.outputs.changed.add(key);
      if (leaves) this.aggregates.delete(key);
    }
  }

  protected now(): number {
    return this.clock === undefined ? 0 : this.clock.now();
  }

  protected createAggregate(features: Features): Aggregate<State, Data> {
    return new Aggregate(this.summarizer, features, this.settings);
  }

  /** A new one is not remembered until `keep`. */
  protected aggregateFor(key: Key): Aggregate<State, Data> {
    return this.aggregates.find(key) ?? this.createAggregate(this.groupFeatures ?? new Features(this.settings, key));
  }

  protected keep(key: Key, aggregate: Aggregate<State, Data>): void {
    this.aggregates.set(key, aggregate);
    this.outputs.changed.add(key);
    if (key === undefined) this.single = aggregate;
  }

  /** Throws unless there is room for these groups. */
  protected checkRoom(keys: readonly Key[]): void {
    const { aggregates } = this;
    const { maxGroups = DEFAULT_MAX_GROUPS } = this.settings;
    const countAll = (): number => aggregates.size + keys.filter((key) => !aggregates.has(key)).length;
    if (aggregates.size + keys.length <= maxGroups || countAll() <= maxGroups) return;
    this.expire();
    if (countAll() <= maxGroups) return;
    throw rangeError(
      `expected at most ${maxGroups} groups, got ${countAll()}; ` +
        'group by something coarser, let idle groups leave through a window with a duration, or raise maxGroups',
    );
  }

  private resetIfChanged(resetKey: unknown): void {
    if (this.resetKey !== NO_RESET_KEY && !Object.is(this.resetKey, resetKey)) {
      this.beforeReset?.();
      this.reset();
    }
    this.resetKey = resetKey;
  }

  private checkIsValue(value: unknown): void {
    if (!this.summarizer.reader.splitsRecords || isValue(value)) return;
    if (!isRecord(value)) {
      throw typeError(`expected a number, a tensor or a record of those, got ${describe(value)}; ${this.advice}`);
    }
    const [field = 'xs'] = Object.keys(value).filter((key) => isValue(value[key]));
    throw typeError(
      `expected a number or a tensor to group, got ${describe(value)}; ` +
        `pick one field, as with select: (input) => input[${JSON.stringify(field)}]`,
    );
  }

  private read(
    key: Key,
    aggregate: Aggregate<State, Data>,
    value: unknown,
    weight: unknown,
    mask: unknown,
  ): Addition<State, Data> {
    if (isPlainNumber(value, weight, mask) && aggregate.takesNumbers) return { key, aggregate, part: value };
    return { key, aggregate, part: aggregate.features.read(this.summarizer.reader, value, weight, mask, false) };
  }

  private readRecord(record: Record<string, unknown>, weight: unknown, mask: unknown): Addition<State, Data>[] {
    const isFirst = this.single !== undefined || this.aggregates.size === 0;
    if (isFirst) this.summarizer.reader.checkFirstRecord?.(record, this.settings.featureAxis);
    checkKeysMatch('weight', weight, record);
    checkKeysMatch('mask', mask, record);
    const additions: Addition<State, Data>[] = [];
    forEachField(record, this.advice, (field, key) => {
      additions.push(this.read(key, this.aggregateFor(key), field, weightsOf(weight, key), weightsOf(mask, key)));
    });
    return additions;
  }

  private readGroups(value: unknown, weight: unknown, mask: unknown, keys: string | string[]): Addition<State, Data>[] {
    this.checkIsValue(value);
    if (typeof keys === 'string') {
      this.checkRoom([keys]);
      return [this.read(keys, this.aggregateFor(keys), value, weight, mask)];
    }
    const { reader } = this.summarizer;
    const whole = this.groupFeatures!.read(reader, value, weight, mask, true);
    const groups = rowsByGroup(keys, whole.rows);
    this.checkRoom([...groups.keys()]);
    return Array.from(groups, ([key, rows]) => {
      const batch = groups.size === 1 ? whole.batch : reader.takeRows(whole.batch!, rows);
      const samples = (whole.samples / keys.length) * rows.length;
      return { key, aggregate: this.aggregateFor(key), part: { ...whole, batch, samples, rows: rows.length } };
    });
  }

  private commit(additions: readonly Addition<State, Data>[]): void {
    const now = this.now();
    const wasSettled = this.groupFeatures?.isSettled ?? true;
    for (const { key, aggregate, part } of additions) {
      if (typeof part === 'number') aggregate.addNumber(part, now);
      else aggregate.add(part, now);
      this.keep(key, aggregate);
    }
    // Groups that have seen only `[]` get their shape from the others.
    if (!wasSettled) for (const key of this.aggregates.keys()) this.outputs.changed.add(key);
  }
}

const isPlainNumber = (value: unknown, weight: unknown, mask: unknown): value is number =>
  Number.isFinite(value) && weight === undefined && mask === undefined;

function requireWeight(weight: unknown): unknown {
  if (weight !== undefined && weight !== null) return weight;
  throw typeError(`expected weight to return a number or a tensor, got ${weight}; return 1 for an ordinary input`);
}
