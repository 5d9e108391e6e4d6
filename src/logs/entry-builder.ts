import { describe, formatError, setField } from '../checks/index.js';
import type { LogEntry } from '../training/log-entry.js';
import { findColumns, foldName, positionOf, POSITIONS, theOption } from '../formats/table/index.js';
import { ContinuousSteps } from './continuous-steps.js';
import type { LogOptions } from './options.js';

/** Ranks among `POSITIONS`. */
const [STEP, ITERATION, ITER, EPOCH] = [0, 2, 3, 4];
const MOST_FIELDS = 250_000;
// A number among words or signs, as in "ca. 0.5" or "(0.5)", and not a name such as "a3f2".
const HOLDS_NUMBER = /(^|\s)[^\w\s]{0,3}\d[\d.,]{0,40}(e[+-]?\d+)?[^\w\s]{0,3}[a-z]{0,3}($|\s)/i;
// As accountants write them. A whole column of these would otherwise pass for text.
const NEGATIVE_NUMBER = /^(\(\d+[.,]\d+\)|\d+[.,]\d+-)$/;
const MARKED_NUMBER = /^[^\w\s]{0,3}\d+([.,]\d+)?[^\w\s]{0,3}$/;

/** A column or a key of a log, and what has been seen in it. */
export interface Field {
  readonly name: string;
  readonly position: number;
  readonly isPhase: boolean;
  /** False for a metric that the caller has left out. */
  readonly isWanted: boolean;
  hasNumbers: boolean;
  hasWarned: boolean;
  /** Text that may be a number in a form that we do not read. */
  doubt: { readonly text: string; readonly line: number } | undefined;
}

/** Makes entries of the rows of any log: give it a row's values, then call `finish`. */
export class EntryBuilder {
  /** Whether a step, an iteration or an epoch has been named, which marks a training log. */
  hasPositions = false;
  private readonly fields = new Map<string, Field>();
  private readonly wanted: ReadonlySet<string> | undefined;
  private readonly steps: ContinuousSteps | undefined;
  private readonly positions = new Float64Array(POSITIONS.length).fill(NaN);
  private metrics: Record<string, number> = {};
  private phase: string | undefined;
  private numberCount = 0;
  private badPosition: { field: Field; text: string } | undefined;
  private rowIndex = 0;
  private hasStepAndIter = false;

  constructor(
    private readonly options: LogOptions,
    continuousSteps = false,
  ) {
    this.wanted = options.columns && new Set(options.columns.map(foldName));
    this.steps = continuousSteps ? new ContinuousSteps() : undefined;
  }

  field(name: string): Field {
    return this.fields.get(name) ?? this.addField(name);
  }

  number(field: Field, value: number): void {
    if (!field.isWanted) return;
    if (field.doubt) throw unreadable(field, `${describe(field.doubt.text)} on line ${field.doubt.line}`);
    field.hasNumbers = true;
    this.numberCount++;
    if (field.position >= 0) this.positions[field.position] = value;
    else setField(this.metrics, field.name, value);
  }

  text(field: Field, text: string, line: number): void {
    if (field.isPhase) this.phase = text;
    if (field.isPhase || !field.isWanted) return;
    if (field.position >= 0) {
      if (field.hasNumbers) this.badPosition = { field, text };
      return;
    }
    if (!field.doubt && HOLDS_NUMBER.test(text)) field.doubt = { text, line };
    if ((field.hasNumbers && field.doubt) || NEGATIVE_NUMBER.test(text)) throw unreadable(field, describe(text));
    if (!field.hasWarned && (field.hasNumbers || MARKED_NUMBER.test(text))) {
      field.hasWarned = true;
      this.options.onWarning?.(`line ${line}: text in ${describe(field.name)}, such as ${describe(text)}, is left out`);
    }
  }

  /** The row's entry. A row with no number in it has none. */
  finish(): LogEntry | undefined {
    const entry = this.numberCount > 0 ? this.build() : undefined;
    for (let rank = 0; rank < POSITIONS.length; rank++) this.positions[rank] = NaN;
    this.metrics = {};
    this.phase = this.badPosition = undefined;
    this.numberCount = 0;
    return entry;
  }

  /** An entry that needs no building, without the metrics that the caller has left out. */
  select(entry: LogEntry): LogEntry {
    this.hasPositions = true;
    if (!this.wanted) return entry;
    const kept = Object.entries(entry.metrics).filter(([name]) => this.field(name).isWanted);
    return { ...entry, metrics: Object.fromEntries(kept) };
  }

  /** Throws if the log has ended without a metric that the caller asked for. */
  checkWanted(): void {
    if (this.options.columns) findColumns(this.options.columns, [...this.fields.keys()]);
  }

  private addField(name: string): Field {
    if (this.fields.size >= MOST_FIELDS) throw formatError(`expected at most ${MOST_FIELDS} names, got more`);
    const position = positionOf(name);
    const isPhase = /^(mode|phase)$/i.test(name);
    const isWanted = position >= 0 || (this.wanted?.has(foldName(name)) ?? true);
    const field = { name, position, isPhase, isWanted, hasNumbers: false, hasWarned: false, doubt: undefined };
    this.hasPositions ||= position >= 0;
    this.fields.set(name, field);
    return field;
  }

  private build(): LogEntry {
    const { positions, metrics, badPosition } = this;
    let rank = 0;
    while (rank < POSITIONS.length && !Number.isFinite(positions[rank])) rank++;
    if (badPosition && badPosition.field.position < rank) {
      const { field, text } = badPosition;
      throw formatError(`expected a number for ${describe(field.name)}, got ${describe(text)}; remove a row of totals`);
    }
    let step = rank < POSITIONS.length ? positions[rank] : this.rowIndex;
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

function unreadable({ name }: Field, got: string): Error {
  return formatError(
    `expected plain numbers for ${describe(name)}, got ${got}; ` +
      `correct it, or leave the column out with ${theOption('columns')}`,
  );
}
