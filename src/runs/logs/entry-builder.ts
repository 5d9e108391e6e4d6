import { describe, formatError, listNames, setField } from '../../core/checks/index.js';
import { findColumns, foldName, positionOf, POSITIONS, theOption } from '../../formats/tables/index.js';
import type { HistogramLogEntry, LogEntry } from '../log-entry.js';
import { RunColumns } from '../run-columns.js';
import { ContinuousSteps } from './continuous-steps.js';
import { EPOCH, Field, ITER, ITERATION, STEP } from './field.js';
import { RunContext, type LogOptions, type ParserOptions } from './options.js';

const MOST_FIELDS = 250_000;
/** The numbers that may stand beside the name and the value in a log in long form. */
const BOOKKEEPING = /time|date|elapsed|(^|[ _])(index|id|seed|fold|rank|run|batch|is_nan|std|count|n)$/i;
/** A first column of this name may count the run's progress, or the length of one episode. */
const MAY_BE_STEP = /^((total|num|env)[ _])?(steps|timesteps|epochs|iterations|updates)$/i;

/** Throws if a run has ended without a metric that the caller asked for. */
export function checkColumns({ columns }: LogOptions, run: RunContext): void {
  if (columns) findColumns(columns, [...run.names]);
}

/** Makes entries of the rows of any log: give it a row's values, then call `finish`. */
export class EntryBuilder {
  /** Whether a step, an iteration or an epoch has been named, which marks a training log. */
  hasPositions = false;
  private readonly fields = new Map<string, Field>();
  private readonly wanted: ReadonlySet<string> | undefined;
  private readonly steps: ContinuousSteps | undefined;
  private readonly runColumns: RunColumns;
  /** The rank of the step's column, if the caller has named it. */
  private readonly chosenRank: number | undefined;
  private rowIndex = 0;
  private lastStep = 0;
  private hasStepAndIter = false;

  // The row so far.
  private readonly positions = new Float64Array(POSITIONS.length).fill(NaN);
  private metrics: Record<string, number> = {};
  private phase: string | undefined;
  private numberCount = 0;
  private badPosition: { field: Field; text: string } | undefined;
  private name: { field: Field; text: string } | undefined;
  private value: { field: Field; number: number } | undefined;

  constructor(
    private readonly options: ParserOptions,
    private readonly run = new RunContext(),
  ) {
    this.wanted = options.columns && new Set(options.columns.map(foldName));
    this.steps = run.continuousSteps ? new ContinuousSteps() : undefined;
    this.runColumns = new RunColumns(options);
    if (options.step !== undefined) this.chosenRank = positionOf(options.step) === EPOCH ? EPOCH : STEP;
  }

  field(name: string): Field {
    return this.fields.get(name) ?? this.addField(name);
  }

  number(field: Field, value: number): void {
    if (field.part === 'value') this.value = { field, number: value };
    if (field.isLabel) this.runColumns.noteNumber(field.name, value);
    if (!field.isMetric && field.position < 0) return;
    field.noteNumber();
    this.numberCount++;
    if (field.position >= 0) this.positions[field.position] = value;
    if (field.isMetric) setField(this.metrics, field.name, value);
  }

  text(field: Field, text: string, line: number): void {
    if (field.part === 'phase' && !(field.hasNumbers && field.isMetric)) {
      if (this.phase === undefined || /^(mode|phase)$/i.test(field.name)) this.phase = text;
    } else if (field.position >= 0 && !field.isMetric) {
      if (field.hasNumbers) this.badPosition = { field, text };
    } else {
      if (field.isMetric) field.noteText(text, line);
      if (field.part !== 'name') return this.runColumns.noteText(field.name, text);
      // Beside a column such as "metric", the one called "name" is the run's.
      const isBetter = !this.name || /^name$/i.test(this.name.field.name);
      const label = isBetter ? this.name : { field, text };
      if (label) this.runColumns.noteText(label.field.name, label.text);
      if (isBetter) this.name = { field, text };
    }
  }

  /** The row's entry. A row with no number in it has none. `index` is its step if it names none. */
  finish(index = this.rowIndex): LogEntry | undefined {
    if (this.name) this.nameValue();
    const isCounted = !this.hasPositions && index === this.rowIndex;
    const entry = this.numberCount > 0 ? this.runColumns.assign(this.build(index), isCounted) : undefined;
    for (let rank = 0; rank < POSITIONS.length; rank++) this.positions[rank] = NaN;
    this.metrics = {};
    this.phase = this.badPosition = this.name = this.value = undefined;
    this.numberCount = 0;
    return entry;
  }

  /** An entry that needs no building, without the metrics and histograms that the caller has left out. */
  select(entry: HistogramLogEntry): HistogramLogEntry {
    this.hasPositions = true;
    if (!this.wanted) {
      for (const name in entry.metrics) this.field(name);
      return entry;
    }
    const wantedOf = <Value>(record: Record<string, Value>): Record<string, Value> =>
      Object.fromEntries(Object.entries(record).filter(([name]) => this.field(name).isWanted));
    const { histograms: all = {}, ...rest } = entry;
    const histograms = wantedOf(all);
    return { ...rest, metrics: wantedOf(entry.metrics), ...(Object.keys(histograms).length > 0 && { histograms }) };
  }

  /** Throws if there are columns, and the one that the caller has named for the step is not among them. */
  checkStep(): void {
    const { step } = this.options;
    const fields = [...this.fields.values()];
    if (step === undefined || fields.length === 0 || fields.some(({ position }) => position === this.chosenRank))
      return;
    const names = listNames([...this.fields.keys()]);
    throw formatError(`expected a column ${describe(step)} for ${theOption('step')}, got ${names}`);
  }

  private addField(name: string): Field {
    if (this.fields.size >= MOST_FIELDS) throw formatError(`expected at most ${MOST_FIELDS} names, got more`);
    const field = new Field(name, this.wanted?.has(foldName(name)) ?? true, this.options);
    this.hasPositions ||= field.position >= 0;
    this.fields.set(name, field);
    this.run.names.add(name);
    return field;
  }

  /** In a row in long form, puts the value under the name. */
  private nameValue(): void {
    const { value, metrics } = this;
    const name = this.name!;
    const isBeside = (key: string): boolean =>
      key === value?.field.name || BOOKKEEPING.test(key) || this.field(key).position >= 0;
    if (!value || !Object.keys(metrics).every(isBeside)) {
      return this.runColumns.noteText(name.field.name, name.text);
    }
    this.metrics = Object.fromEntries(Object.entries(metrics).filter(([key]) => key !== value.field.name));
    if (!this.field(name.text).isWanted) return;
    setField(this.metrics, name.text, value.number);
    this.numberCount++;
  }

  private warnOfUnusedStep(): void {
    const [first = ''] = this.fields.keys();
    if (this.options.step !== undefined || !MAY_BE_STEP.test(first)) return;
    this.options.onWarning?.(
      `the rows' numbers are taken for their steps; if ${describe(first)} holds the steps, name it with ${theOption('step')}`,
    );
  }

  private build(index: number): LogEntry {
    const { positions, metrics, badPosition } = this;
    let rank = this.chosenRank ?? 0;
    while (this.chosenRank === undefined && rank < POSITIONS.length && !Number.isFinite(positions[rank])) rank++;
    if (badPosition && badPosition.field.position <= rank && !Number.isFinite(positions[badPosition.field.position])) {
      const { field, text } = badPosition;
      throw formatError(`expected a number for ${describe(field.name)}, got ${describe(text)}; remove a row of totals`);
    }
    if (this.rowIndex === 0 && !this.hasPositions) this.warnOfUnusedStep();
    let step = rank < POSITIONS.length ? positions[rank] : index;
    if (!Number.isFinite(step)) step = this.lastStep;
    this.lastStep = step;
    this.rowIndex++;
    const epoch = Number.isFinite(positions[EPOCH]) ? positions[EPOCH] : undefined;
    // MMEngine's training rows have both; its validation rows have only a step, which may count epochs.
    const hasIter = !Number.isNaN(positions[ITER]);
    const phase = this.phase ?? (this.hasStepAndIter && rank === STEP && !hasIter ? 'val' : undefined);
    this.hasStepAndIter ||= rank === STEP && hasIter;
    if (this.steps && (rank === ITERATION || rank === ITER || this.hasStepAndIter)) {
      step =
        phase === 'val' ? this.steps.validation(step) : this.steps.training(step, rank === STEP ? undefined : epoch);
    }
    if (phase !== undefined) return epoch === undefined ? { step, phase, metrics } : { step, epoch, phase, metrics };
    return epoch === undefined ? { step, metrics } : { step, epoch, metrics };
  }
}
