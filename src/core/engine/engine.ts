import { describe, flatteningAdvice, rangeError, typeError, within, withinKey, type Rule } from '../checks/index.js';
import { featureNamesOf, isRecord, isTensor, readTensor } from '../tensor/index.js';
import { retain, type Aggregate } from './aggregate.js';
import { markByGroup } from './by-group.js';
import { Features } from './features.js';
import { clockFor, durationOf, type Clock } from './forgetting.js';
import { checkRowCount, DEFAULT_MAX_GROUPS, readGroupKeys, type RowsByGroup } from './groups.js';
import type { Settings } from './options.js';
import { OutputRecord } from './output-record.js';
import type { OneOrRecord } from './output-types.js';
import { aValue, ByKey, checkKeysMatch, forEachField, isPassedOver, weightsOf, type Key } from './records.js';
import type { Retention } from './retention.js';
import type { Reading, Summarizer } from './statistic.js';
import { phaseOf, Phases } from './phases.js';
import { NO_SAMPLES, Selection, type Selector } from './selection.js';

/** What a stream shows of its aggregates: snapshots, means, a verdict of drift. */
export interface Presenter<Kept, Output> {
  present(aggregate: Aggregate<Kept>): Output;
  /** In place of the retention that `window` and `decay` ask for. */
  retain?(features: Features): Kept;
  /** Whether the input that this aggregate has just got calls for a result, whatever `emit` says. */
  isDue?(aggregate: Aggregate<Kept>): boolean;
  /** In place of `{}`, once the last group has left. */
  presentNoGroups?(asOf: number): Record<string, Output>;
  /** Whether a record shows only the keys that came since the last one. */
  readonly showsNewKeysOnly?: boolean;
}

/** What one input brings to one key or group. */
interface Addition<Kept, Data> {
  readonly key: Key;
  readonly aggregate: Aggregate<Kept>;
  readonly part: Reading<Data> | number;
}

const NO_RESET_KEY = {};

/**
 * What every statistic does with a stream: it runs the user's callbacks on each input, splits it by key or by group,
 * and adds the parts to their aggregates. All of an input is read before any of it is added, so one that fails changes
 * nothing.
 */
export class Engine<State, Data, Output, Kept extends Retention<State, Data> = Retention<State, Data>> {
  /** How the user can pick fields, for messages. */
  advice = 'pick what to measure, as with select: (entry) => entry.metrics';
  /** Called when the key of `resetOn` has changed, while all is still as it was. */
  beforeReset: (() => void) | undefined = undefined;
  /** The latest result of a `resetOn` that is a function. */
  resetKey: unknown = NO_RESET_KEY;
  /** That of the output that is being made. It rises with each one. */
  position = 0;
  /** Whether an input since the last output calls for a result. */
  isDue = false;
  /** The aggregate of a stream that has no keys, at hand for hot paths. */
  single: Aggregate<Kept> | undefined = undefined;
  readonly aggregates = new ByKey<Aggregate<Kept>>();
  /** Whether there is no callback to run and no clock to read. */
  readonly isBare: boolean;

  /** What all groups share, if there is a `groupBy`. */
  private readonly groupFeatures: Features | undefined;
  /** Of the groups that have left after batches, whose epoch's entry may still come. */
  private readonly departedPhases = new Map<Key, Phases>();
  private readonly outputs = new OutputRecord(this.aggregates, (aggregate) => this.presenter.present(aggregate));
  private readonly clock: Clock | undefined;
  /** The clock's latest reading. A result holds as of then, however much later it is made. */
  private time = 0;
  private readonly values: Rule;
  private readonly hasNumberPath: boolean;
  /** Settings come in many shapes, which makes them slow to read for each input. */
  private readonly callbacks: Pick<Settings, 'weight' | 'mask' | 'groupBy'>;
  private readonly selection: Selector | undefined;
  private readonly resetSelection: Selection | undefined;

  constructor(
    readonly statistic: Summarizer<State, Data>,
    readonly settings: Settings,
    private readonly presenter: Presenter<Kept, Output>,
  ) {
    const { select, weight, mask, resetOn, groupBy } = settings;
    this.callbacks = { weight, mask, groupBy };
    this.hasNumberPath = statistic.addNumber !== undefined;
    this.clock = clockFor(settings);
    this.values = statistic.reader.values ?? aValue;
    this.selection = select === undefined ? settings.startSelector?.() : new Selection('select', select, this.values);
    this.resetSelection = typeof resetOn === 'function' ? new Selection('resetOn', resetOn) : undefined;
    this.isBare = !(this.selection || this.resetSelection || weight || mask || groupBy || this.clock);
    this.groupFeatures = groupBy && new Features(settings, undefined);
  }

  /** Measures an input and gives the result, or `undefined` if it held nothing to measure. */
  next(input: unknown, index: number): OneOrRecord<Output> | undefined {
    const { single } = this;
    if (single === undefined || !this.isBare || !Number.isFinite(input) || !this.takesNumbers(single)) {
      return this.add(input) ? this.output(index) : undefined;
    }
    single.retention.addNumber(input as number, 0);
    this.position = index;
    return this.presenter.present(single);
  }

  /** The result so far: one output, or a record of every key or group. */
  output(position = 0): OneOrRecord<Output> {
    const { single, presenter, outputs } = this;
    this.position = position;
    this.isDue = false;
    if (single !== undefined) return presenter.present(single);
    if (this.groupFeatures === undefined) return presenter.showsNewKeysOnly ? outputs.takeChanged() : outputs.take();
    this.expire(this.time);
    const groups = markByGroup(outputs.take() as Record<string, Output>);
    return this.aggregates.size > 0 ? groups : (presenter.presentNoGroups?.(this.time) ?? groups);
  }

  /** Measures an input, and tells whether it held anything to measure. */
  add(input: unknown): boolean {
    if (isPassedOver(input, this.selection === undefined ? this.values : aValue)) return false;
    const { selection, resetSelection } = this;
    const { weight, mask, groupBy } = this.callbacks;
    if (resetSelection !== undefined) this.resetIfChanged(resetSelection.from(input));
    const value = selection === undefined ? input : selection.from(input);
    if (isPassedOver(value, this.values) || value === NO_SAMPLES) return false;
    // With no `select`, only a statistic of the user's takes whole entries, and it sees their phases itself.
    const phase = selection && phaseOf(input);
    if (phase !== undefined && this.single?.phases?.admits(phase) === false) return false;
    const groups = groupBy && readGroupKeys(groupBy(input));
    // Before `weight` and `mask`, as an epoch's entry may lack what they read.
    if (phase === 'epoch' && this.isRepeated(value, groups, phase)) return false;

    const weights = weight && requireWeight(weight(input));
    const masks = mask?.(input) ?? undefined;
    if (groups === undefined) return this.addValue(value, weights, masks, phase);
    return this.commit(this.readGroups(value, weights, masks, groups), phase);
  }

  addValue(value: unknown, weight?: unknown, mask?: unknown, phase?: string): boolean {
    const { single } = this;
    if (single !== undefined && isPlainNumber(value, weight, mask) && this.takesNumbers(single)) {
      // A loss that was selected takes a third less time this way.
      this.include(single, value, this.now(), phase);
      return true;
    }
    if (this.statistic.reader.splitsRecords && isRecord(value)) {
      return this.commit(this.readRecord(value, weight, mask), phase);
    }
    this.checkIsValue(value);
    const addition = this.read(undefined, value, weight, mask);
    if (single === undefined) return this.commit([addition], phase);
    this.include(single, addition.part, this.now(), phase);
    return true;
  }

  /** At the end of a stream: throws if a callback never gave anything, as with a misspelt name. */
  checkSelections(): void {
    this.selection?.check();
    this.resetSelection?.check();
  }

  reset(): void {
    for (const [key, aggregate] of this.aggregates) {
      aggregate.retention = this.retain(aggregate.features);
      aggregate.features.isSettled = false;
      aggregate.phases?.reset();
      if (this.groupFeatures !== undefined) this.removeGroup(key, aggregate);
      else if (this.presenter.showsNewKeysOnly) this.outputs.changed.delete(key);
      else this.outputs.changed.add(key);
    }
    if (this.groupFeatures !== undefined) this.groupFeatures.isSettled = false;
  }

  /** Whether time alone will change the result. */
  get isDraining(): boolean {
    if (durationOf(this.settings.window) === undefined) return false;
    for (const { retention } of this.aggregates.values()) if (!retention.isEmpty) return true;
    return false;
  }

  /** Brings every time window up to a time. A group that has emptied leaves. */
  expire(now = this.now()): void {
    if (durationOf(this.settings.window) === undefined) return;
    const isGrouped = this.groupFeatures !== undefined;
    for (const [key, aggregate] of this.aggregates) {
      const { retention } = aggregate;
      const hasChanged = retention.expire!(now);
      if (isGrouped && retention.isEmpty) this.removeGroup(key, aggregate);
      // The means emit only the keys that are marked, which while they drain must be all of them.
      else if (hasChanged || (!isGrouped && !retention.isEmpty)) this.outputs.changed.add(key);
    }
  }

  now(): number {
    return this.clock === undefined ? 0 : (this.time = this.clock.now());
  }

  /** A new one is not remembered until `keep`. */
  aggregateFor(key: Key): Aggregate<Kept> {
    const known = key === undefined && this.single !== undefined ? this.single : this.aggregates.find(key);
    if (known !== undefined) return known;
    const features = this.groupFeatures ?? new Features(this.settings, key);
    return { features, retention: this.retain(features), phases: this.departedPhases.get(key) };
  }

  keep(key: Key, aggregate: Aggregate<Kept>): void {
    this.aggregates.set(key, aggregate);
    this.outputs.changed.add(key);
    if (key === undefined) this.single = aggregate;
  }

  /** Throws unless there is room for these groups. */
  checkRoom(keys: readonly Key[]): void {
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

  private removeGroup(key: Key, { phases }: Aggregate<Kept>): void {
    this.outputs.remove(key);
    if (!phases?.passesOver('epoch')) return;
    const { departedPhases } = this;
    phases.reset();
    departedPhases.delete(key);
    departedPhases.set(key, phases);
    const [oldest] = departedPhases.keys();
    if (departedPhases.size > (this.settings.maxGroups ?? DEFAULT_MAX_GROUPS)) departedPhases.delete(oldest);
  }

  private retain(features: Features): Kept {
    return this.presenter.retain?.(features) ?? (retain(this.statistic, this.settings) as Kept);
  }

  /** Whether a finite number of weight 1 needs no reading. */
  private takesNumbers({ features }: Aggregate<Kept>): boolean {
    return features.isSettled && features.layout.shape.length === 0 && this.hasNumberPath;
  }

  /** Whether all the groups or keys of a value pass over this phase. */
  private isRepeated(value: unknown, groups: string | RowsByGroup | undefined, phase: string): boolean {
    const fields = isRecord(value) ? Object.keys(value).filter((key) => !isPassedOver(value[key], this.values)) : [];
    const keys = groups === undefined ? fields : typeof groups === 'string' ? [groups] : [...groups.groups.keys()];
    const phasesOf = (key: Key): Phases | undefined => this.aggregates.get(key)?.phases ?? this.departedPhases.get(key);
    return keys.length > 0 && keys.every((key) => phasesOf(key)?.passesOver(phase));
  }

  private resetIfChanged(resetKey: unknown): void {
    // A log has rows with no epoch, such as those of the learning rate, in the middle of one.
    if (resetKey === undefined || resetKey === null) return;
    if (this.resetKey !== NO_RESET_KEY && !Object.is(this.resetKey, resetKey)) {
      this.beforeReset?.();
      this.reset();
    }
    this.resetKey = resetKey;
  }

  private checkIsValue(value: unknown): void {
    const { expected, hasType } = this.values;
    if (!this.statistic.reader.splitsRecords || hasType(value)) return;
    if (!isRecord(value)) {
      const advice = flatteningAdvice(value) ?? this.advice;
      throw typeError(
        `expected ${expected.replace(' or ', ', ')} or a record of those, got ${describe(value)}; ${advice}`,
      );
    }
    const [field = 'xs'] = Object.keys(value).filter((key) => hasType(value[key]));
    throw typeError(
      `expected ${expected} to group, got ${describe(value)}; ` +
        `pick one field, as with select: (input) => input[${JSON.stringify(field)}]`,
    );
  }

  private read(key: Key, value: unknown, weight: unknown, mask: unknown): Addition<Kept, Data> {
    const aggregate = this.aggregateFor(key);
    if (isPlainNumber(value, weight, mask) && this.takesNumbers(aggregate)) return { key, aggregate, part: value };
    return { key, aggregate, part: aggregate.features.read(this.statistic.reader, value, weight, mask, false) };
  }

  private readRecord(record: Record<string, unknown>, weight: unknown, mask: unknown): Addition<Kept, Data>[] {
    const isFirst = this.single !== undefined || this.aggregates.size === 0;
    if (isFirst) this.statistic.reader.checkFirstRecord?.(record, this.settings.featureAxis);
    checkKeysMatch('weight', weight, record);
    checkKeysMatch('mask', mask, record);
    const additions: Addition<Kept, Data>[] = [];
    // All keys share these, and some tensors can be read only once.
    const [weights, masks] = [readOnce('weight', weight), readOnce('mask', mask)];
    const readField = (field: unknown, key: string): void => {
      additions.push(this.read(key, field, weightsOf(weights, key), weightsOf(masks, key)));
    };
    forEachField(record, this.advice, readField, this.values);
    return additions;
  }

  private readGroups(
    value: unknown,
    weight: unknown,
    mask: unknown,
    keys: string | RowsByGroup,
  ): Addition<Kept, Data>[] {
    this.checkIsValue(value);
    if (typeof keys === 'string') {
      this.checkRoom([keys]);
      return [this.read(keys, value, weight, mask)];
    }
    const { reader } = this.statistic;
    const whole = this.groupFeatures!.read(reader, value, weight, mask, true);
    checkRowCount(keys.rows, whole.rows);
    const names = [...keys.groups.keys()];
    this.checkRoom(names);
    const groups = [...keys.groups.values()];
    const { layout, batch } = whole;
    const batches =
      groups.length <= 1
        ? [batch]
        : (reader.splitRows?.(batch!, groups) ?? groups.map((rows) => reader.takeRows(batch!, rows)));
    return names.map((key, group) => {
      const rows = groups[group].length;
      const part = { layout, batch: batches[group], samples: (whole.samples / keys.rows) * rows, rows };
      return { key, aggregate: this.aggregateFor(key), part };
    });
  }

  /** Adds those parts that an entry of this phase may give, and tells whether there were any. */
  private commit(parts: readonly Addition<Kept, Data>[], phase: string | undefined): boolean {
    const isAdmitted = ({ key, aggregate }: Addition<Kept, Data>): boolean =>
      withinKey(key, () => aggregate.phases?.admits(phase!) ?? true);
    const additions = phase === undefined ? parts : parts.filter(isAdmitted);
    const now = this.now();
    const wasSettled = this.groupFeatures?.isSettled ?? true;
    for (const addition of additions) {
      this.include(addition.aggregate, addition.part, now, phase);
      this.keep(addition.key, addition.aggregate);
    }
    // Groups that have seen only `[]` get their shape from the others.
    if (!wasSettled) for (const key of this.aggregates.keys()) this.outputs.changed.add(key);
    return additions.length > 0 || parts.length === 0;
  }

  private include(
    aggregate: Aggregate<Kept>,
    part: Reading<Data> | number,
    now: number,
    phase: string | undefined,
  ): void {
    if (phase !== undefined) {
      aggregate.phases ??= new Phases(this.settings.resumeFrom === undefined);
      if (aggregate.phases.enter(phase)) aggregate.retention = this.retain(aggregate.features);
    }
    const { features, retention } = aggregate;
    if (typeof part === 'number') {
      retention.addNumber(part, now);
    } else {
      features.adopt(part.layout, part.batch !== undefined);
      // `[]` has no batch, but it still takes its place in a window.
      if (part.batch !== undefined || !retention.isEmpty) retention.add(part, now);
    }
    this.isDue ||= this.presenter.isDue?.(aggregate) ?? false;
  }
}

const isPlainNumber = (value: unknown, weight: unknown, mask: unknown): value is number =>
  Number.isFinite(value) && weight === undefined && mask === undefined;

const readOnce = (name: string, given: unknown): unknown =>
  isTensor(given) && featureNamesOf(given) === undefined ? within(name, () => readTensor(given)) : given;

function requireWeight(weight: unknown): unknown {
  if (weight !== undefined && weight !== null) return weight;
  throw typeError(`expected weight to return a number or a tensor, got ${weight}; return 1 for an ordinary input`);
}
