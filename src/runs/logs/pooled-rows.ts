import { describe } from '../../core/checks/index.js';
import type { LogEntry } from '../log-entry.js';
import type { Field } from './field.js';

/** Notices a column of labels, such as a model's name, whose rows are several series that would be read as one. */
export class PooledRows {
  private last: LogEntry | undefined;
  private changed: { readonly field: Field; readonly line: number } | undefined;
  private hasWarned = false;

  constructor(private readonly warn?: (message: string) => void) {}

  noteText(field: Field, text: string, line: number): void {
    if (this.hasWarned || text === field.lastText) return;
    // A date or a time changes in every row, and tells no series apart.
    if (field.lastText !== undefined && !/\d[:/-]\d\d/.test(text)) this.changed ??= { field, line };
    field.lastText = text;
  }

  /** `isLongForm` says that a column has named the entry's metric. */
  noteEntry(entry: LogEntry, isLongForm: boolean): void {
    const { last, changed } = this;
    this.last = entry;
    this.changed = undefined;
    if (!changed || !last || entry.step > last.step || entry.phase !== last.phase) return;
    const sharesMetric = Object.keys(entry.metrics).some((name) => Object.hasOwn(last.metrics, name));
    if (!sharesMetric && !(isLongForm && entry.step < last.step)) return;
    this.hasWarned = true;
    this.warn?.(
      `line ${changed.line}: step ${entry.step} comes again with another ${describe(changed.field.name)}, and the ` +
        'rows are read as one series; to keep them apart, rename that column to "phase"',
    );
  }
}
