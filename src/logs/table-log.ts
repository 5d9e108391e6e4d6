import { describe, formatError } from '../checks/index.js';
import type { LogEntry } from '../training/log-entry.js';
import { TableReader, theOption, type Row, type TableHandler } from '../formats/table/index.js';
import type { EntryBuilder, Field } from './entry-builder.js';
import type { LogOptions, RunContext } from './options.js';

/** A log that is a delimited table: an entry a row. */
export class TableLog implements TableHandler {
  readonly reader: TableReader;
  hasEntries = false;
  private fields: readonly (Field | undefined)[] = [];
  private lastWidth = 0;
  private firstText: string | undefined;
  /** The line of a row that has text in place of all its numbers. Below the data that is a note. */
  private strayNames: number | undefined;

  constructor(
    private readonly builder: EntryBuilder,
    private readonly emit: (entry: LogEntry) => void,
    private readonly options: LogOptions,
    private readonly run: RunContext,
  ) {
    this.reader = new TableReader(this, options, run.header);
  }

  columns(names: readonly string[]): void {
    this.run.header = this.reader.header;
    // The first column has no name where it is a data frame's index.
    this.fields = names.map((name, at) =>
      name === '' && at === 0 ? undefined : this.builder.field(name || String(at)),
    );
    this.lastWidth = names.length;
    this.strayNames = undefined;
  }

  row(row: Row): void {
    const { builder, fields } = this;
    if (!row.ended && row.width < this.lastWidth && this.hasEntries) {
      this.options.onWarning?.(`line ${row.line} is cut off, and is left out`);
      return;
    }
    this.lastWidth = row.width;
    let textsForNumbers = 0;
    for (let column = 0; column < fields.length; column++) {
      const field = fields[column];
      if (!field || !(field.isWanted || field.isPhase)) continue;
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
      this.emit(entry);
    } else {
      if (textsForNumbers >= (this.reader.header ? 2 : 1)) this.strayNames ??= row.line;
      this.firstText ??= `line ${row.line}: expected a log with numbers, got ${describe(row.cell(0))}; if it is one, set ${theOption('separator')}`;
    }
  }

  end(): void {
    this.reader.end();
    if (!this.hasEntries && this.firstText && !this.options.columns) throw formatError(this.firstText);
  }
}
