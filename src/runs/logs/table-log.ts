import { describe, formatError } from '../../core/checks/index.js';
import {
  TableReader,
  theOption,
  type CurrentRow,
  type SampleRow,
  type TableHandler,
} from '../../formats/tables/index.js';
import { isMetricName } from '../metric-names.js';
import type { Field } from './field.js';
import { JoinedSteps } from './joined-steps.js';
import type { FileReading } from './log-format.js';
import { isOptunaTable, readTrial } from './optuna-table.js';

/** The names of a log in long form that has no header, by the kinds of the cells that are not empty. */
const LONG_FORMS = new Map([
  ['text,number', ['name', 'value']],
  ['number,text,number', ['step', 'name', 'value']],
  ['number,text,text,number', ['step', 'phase', 'name', 'value']],
]);

/** The error for a file in which nothing can be read, with its first text. */
export const noNumbers = (line: number, text: string): Error =>
  formatError(
    `line ${line}: expected a log with numbers, got ${describe(text)}; the forms that are read are tables such as CSV, ` +
      `JSON Lines, JSON, printed lines such as "epoch 1 loss 0.5", and the files of trackers; ` +
      `if it is a table, set ${theOption('separator')}`,
  );

/** A log that is a delimited table: an entry a row. */
export class TableLog implements TableHandler {
  hasEntries = false;
  private readonly reader: TableReader;
  private readonly joined: JoinedSteps;
  private fields: readonly (Field | undefined)[] = [];
  /** Set where each row is a trial of Optuna's, and the caller keeps runs apart. */
  private trialNames: readonly string[] | undefined;
  private lastWidth = 0;
  private firstText: Error | undefined;
  /** The line of a row that has text in place of all its numbers. Below the data that is a note. */
  private strayNames: number | undefined;

  constructor(private readonly reading: FileReading) {
    this.reader = new TableReader(this, reading.options, reading.run.header);
    this.joined = new JoinedSteps(reading.emit, reading.warn);
  }

  add(text: string, line: number, ended: boolean): void {
    this.reader.add(text, line, ended);
  }

  pause(): void {
    this.reader.pause();
  }

  end(): void {
    this.reader.end();
    this.joined.release();
    if (!this.hasEntries && this.firstText && !this.reading.options.columns) throw this.firstText;
  }

  columns(given: readonly string[], sample: readonly SampleRow[]): void {
    const { builder, run } = this.reading;
    this.joined.release();
    run.header = this.reader.header;
    const names = this.longFormNames(given, sample) ?? given;
    // The first column has no name where it is a data frame's index.
    this.fields = names.map((name, at) => (name === '' && at === 0 ? undefined : builder.field(name || String(at))));
    builder.checkStep();
    builder.hasPositions ||= isOptunaTable(names);
    this.trialNames = isOptunaTable(names) && this.reading.options.onRunColumns ? names : undefined;
    this.lastWidth = names.length;
    this.strayNames = undefined;
  }

  row(row: CurrentRow): void {
    const { fields } = this;
    const { builder, emit, warn } = this.reading;
    if (!row.ended && row.width < this.lastWidth && this.hasEntries) {
      return warn(`line ${row.line} is cut off, and is left out`);
    }
    this.lastWidth = row.width;
    if (this.trialNames) return readTrial(row, this.trialNames, this.reading);
    let textsForNumbers = 0;
    for (let column = 0; column < fields.length; column++) {
      const field = fields[column];
      if (!field?.isRead) continue;
      const kind = row.read(column);
      if (kind === 'number') builder.number(field, row.value);
      else if (kind === 'text') builder.text(field, row.cell(column), row.line);
      if (kind === 'text' && field.hasNumbers) textsForNumbers++;
    }
    const entry = builder.finish();
    if (entry && this.strayNames) {
      throw formatError(
        `expected one table, got more rows after the names on line ${this.strayNames}; ` +
          `set ${theOption('header')} to ${this.strayNames} to read on from there`,
      );
    }
    if (entry) {
      this.hasEntries = true;
      if (fields[0] && fields[0].position >= 0) this.joined.add(entry, row.line);
      else emit(entry);
    } else {
      if (textsForNumbers >= (this.reader.header ? 2 : 1)) this.strayNames ??= row.line;
      this.firstText ??= noNumbers(row.line, row.cell(0));
    }
  }

  /** Rows such as "0 val 11.0", unless the caller speaks of the columns by their numbers. */
  private longFormNames(given: readonly string[], sample: readonly SampleRow[]): string[] | undefined {
    const { columns = [], step = '' } = this.reading.options;
    if (this.reader.header || [step, ...columns].some((name) => /^\d+$/.test(name))) return undefined;
    const rows = sample.filter(({ cells }) => cells.length === given.length);
    const used = [...given.keys()].filter((column) => rows.some(({ cells }) => cells[column] !== ''));
    const form = LONG_FORMS.get(used.map((column) => rows[0].kinds[column]).join());
    if (!form) return undefined;
    const cellsOf = (name: string): string[] => rows.map(({ cells }) => cells[used[form.indexOf(name)]]);
    // Without steps, the text may as well be the labels of data.
    const isLog = form.includes('step')
      ? cellsOf('step').every((cell) => /^\d+$/.test(cell))
      : cellsOf('name').some(isMetricName);
    if (!isLog || !cellsOf('name').every((cell) => /^\p{L}/u.test(cell))) return undefined;
    return given.map((name, column) => form[used.indexOf(column)] ?? name);
  }
}
