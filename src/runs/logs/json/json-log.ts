import { describe, formatError, isObject, within } from '../../../core/checks/index.js';
import { cellValue, isMissing, isRemark, namesPosition } from '../../../formats/tables/index.js';
import { isLoss, isMetricName } from '../../metric-names.js';
import type { FileReading } from '../log-format.js';
import { isJsonLine } from '../text-layout.js';
import { readDocument, rowOfList, type JsonDocument, type JsonRow } from './documents.js';
import { decodeJsonEntry } from './json-entry.js';
import { JsonScanner } from './json-scanner.js';
import { parseJson, tryJson } from '../../../formats/text/index.js';
import { describesRun, mayDescribeRun, precedesRows } from './run-information.js';
import { TrainerState } from './trainer-state.js';

const DEEPEST_NESTING = 8;
const MOST_RESTARTS_TRIED = 16;

/** Whether a line is a whole log by itself, and so is complete without a line end. */
export function isWholeLog(text: string): boolean {
  const value = /^\s*[[{]/.test(text) ? tryJson(text) : undefined;
  return Array.isArray(value) || (isObject(value) && ('log_history' in value || readDocument(value) !== undefined));
}

/** A first record that only the next one, or the lack of one, shows the meaning of. */
interface HeldRecord {
  readonly record: Record<string, unknown>;
  readonly line: number;
  readonly document: JsonDocument | undefined;
  /** Whether it has a line to itself, with a line end, as a row of JSON Lines has. */
  readonly isLine: boolean;
}

/** A log in JSON: an object a line, a list of rows, the state of a Hugging Face trainer, or another document. */
export class JsonLog {
  private scanner: JsonScanner | undefined;
  private isFirstLine = true;
  private isFirstRecord = true;
  private held: HeldRecord | undefined;
  private hasDocuments = false;
  private hasLossColumn = false;
  /** The names in the first of the rows, where those are lists. */
  private header: readonly string[] | undefined;

  private readonly state: TrainerState;
  private lastStep: number | undefined;

  constructor(private readonly reading: FileReading) {
    this.state = new TrainerState(reading);
  }

  get isTrainingLog(): boolean {
    const { hasPositions } = this.reading.builder;
    if (this.hasDocuments) return hasPositions || this.hasLossColumn;
    // An indented object by itself is a configuration.
    return hasPositions && this.scanner?.hasList !== false;
  }

  get hasStarted(): boolean {
    return !this.isFirstLine;
  }

  /** The part of a line that is JSON, or was meant to be, or `undefined` for other text between the records. */
  recordIn(text: string): string | undefined {
    if (text.startsWith('{"') || this.scanner?.isOpen || isJsonLine(text)) return text;
    // A progress bar has no line end, so a record may be printed right after it.
    const rest = text.slice(Math.max(0, text.indexOf('{"')));
    if (tryJson(rest) instanceof Object) return rest;
    return /^\s*(\{[^']|[}\]])|":.*\}\s*$/.test(text.slice(0, 2000)) ? text : undefined;
  }

  add(text: string, line: number, ended: boolean): void {
    if (text[0] !== '{' && (text.trim() === '' || isRemark(text))) return;
    if (this.isFirstLine) {
      this.isFirstLine = false;
      const goesOn = /[,[{]\s*$/.test(text) && !(/\},\s*$/.test(text) && isBalanced(text));
      if (goesOn || /^\s*\[|"log_history"/.test(text)) {
        this.scanner = new JsonScanner((record, start) => this.addText(record, start, true));
      }
    }
    if (!this.scanner) return this.addText(text.endsWith(',') ? text.slice(0, -1) : text, line, ended);
    if (this.scanner.isInTopObject) this.state.add(text);
    this.scanner.add(text, line);
    if (this.scanner.hasList && !this.scanner.isOpen) this.state.end(this.lastStep);
  }

  /** Whether this unfinished line would end a document that spans lines. */
  endsWith(text: string): boolean {
    return this.scanner?.isClosedBy(text) ?? false;
  }

  pause(): void {
    const { held } = this;
    if (held?.document && (held.document.isCertain || !held.isLine)) this.release(undefined);
  }

  end(): void {
    this.release(undefined);
    this.scanner?.end();
    if (this.isFirstRecord || this.reading.role !== '' || this.lastStep !== undefined || this.reading.options.columns)
      return;
    this.reading.warn('no numbers were found in it; they are read from objects, from lists of rows, and from columns');
  }

  private addText(text: string, line: number, ended: boolean): void {
    const records = within(`line ${line}`, () => this.parse(text, line, ended));
    for (const record of records) {
      if (this.held) this.release(isObject(record) ? record : {});
      within(`line ${line}`, () => this.addRecord(record, line, ended));
    }
  }

  /** The record of a line: none if it is cut off, and two if a writer went on without a line end. */
  private parse(text: string, line: number, ended: boolean): unknown[] {
    try {
      return [parseJson(text)];
    } catch (error) {
      if (this.scanner || !text.startsWith('{')) throw error;
      const restart = findRestart(text);
      if (!restart && (ended || this.isFirstRecord || (text.trimEnd().endsWith('}') && isBalanced(text)))) throw error;
      const before = restart && tryJson(text.slice(0, restart.at));
      if (!before) this.reading.warn(`${restart ? 'the start of ' : ''}line ${line} is cut off, and is left out`);
      return [before, restart?.record].filter(Boolean);
    }
  }

  private addRecord(record: unknown, line: number, ended: boolean): void {
    const isFirst = this.isFirstRecord;
    const isListed = this.scanner?.hasList ?? false;
    this.isFirstRecord = false;
    if (Array.isArray(record) && isListed) {
      if (isFirst && record.every((cell) => typeof cell === 'string')) this.header = record;
      else this.addRow(rowOfList(record, this.header), line);
      return;
    }
    if (!isObject(record)) throw formatError(`expected a JSON object, got ${describe(record)}`);
    if (record.format === 'rxjs-metrics') throw formatError('expected a log, got statistics; read them with loadStats');
    const document = (isFirst || this.hasDocuments) && !isListed ? readDocument(record) : undefined;
    if (isFirst && (document || mayDescribeRun(record))) {
      this.held = { record, line, document, isLine: ended && !this.scanner };
    } else if (document?.isCertain) {
      this.addDocument(document, line);
    } else {
      this.addRow({ fields: record }, line);
    }
  }

  /** Reads the first record, now that the next is known. */
  private release(next: Record<string, unknown> | undefined): void {
    if (!this.held) return;
    const { record, line, document } = this.held;
    this.held = undefined;
    within(`line ${line}`, () => {
      if (document && (!next || (document.isCertain && readDocument(next)?.isCertain)))
        this.addDocument(document, line);
      else if (!describesRun(record) && !(next && precedesRows(record, next))) this.addRow({ fields: record }, line);
    });
  }

  private addDocument({ rows, isCertain, hasSteps, numbers }: JsonDocument, line: number): void {
    this.hasDocuments = true;
    this.reading.builder.hasPositions ||= hasSteps === true;
    this.hasLossColumn ||= isCertain && Object.keys(rows[0]?.fields ?? {}).some(isLoss);
    for (const row of rows) this.addRow(row, line);
    const { builder, emit, options } = this.reading;
    const [results, params] = [true, false].map((isResult) =>
      numbers.filter(([name]) => isMetricName(name) === isResult),
    );
    if (params.length > 0) options.onFacts?.({ params: Object.fromEntries(params) });
    if (results.length > 0) emit(builder.select({ step: this.lastStep ?? 0, metrics: Object.fromEntries(results) }));
  }

  private addRow({ fields, index, time }: JsonRow, line: number): void {
    const { builder, emit, options } = this.reading;
    const own = options.step === undefined && decodeJsonEntry(fields, options.onlyNumbers);
    if (!own) this.addFields(fields, '', 0, line);
    const entry = own ? builder.select(own) : builder.finish(index);
    this.lastStep = entry?.step ?? this.lastStep;
    if (entry) emit(time === undefined ? entry : { ...entry, time });
  }

  private addFields(record: Record<string, unknown>, prefix: string, depth: number, line: number): void {
    const { builder } = this.reading;
    for (const key of Object.keys(record)) {
      const value = record[key];
      const name = depth === 0 ? key.trim() : prefix + key.trim();
      if (typeof value === 'number' || typeof value === 'boolean') {
        builder.number(builder.field(name), Number(value));
      } else if (typeof value === 'string') {
        const text = value.trim();
        // A comma may be a decimal mark or group thousands, but not within the brackets of a printed tensor.
        const number = text.includes(',') && !text.includes('(') ? undefined : cellValue(text, '.');
        if (number !== undefined) builder.number(builder.field(name), number);
        else if (!isMissing(text)) builder.text(builder.field(name), text, line);
      } else if (isObject(value) && depth < DEEPEST_NESTING) {
        this.addFields(value, `${name}/`, depth + 1, line);
      }
    }
  }
}

const isBalanced = (text: string): boolean => text.split('{').length === text.split('}').length;

/** A writer that was killed in mid-line and started again appends its first record to that line. */
function findRestart(text: string): { at: number; record: object } | undefined {
  let at = text.indexOf('{"', 1);
  for (let tries = 0; at > 0 && tries < MOST_RESTARTS_TRIED; tries++, at = text.indexOf('{"', at + 1)) {
    const record = tryJson(text.slice(at));
    if (isObject(record) && namesPosition(Object.keys(record))) return { at, record };
  }
  return undefined;
}
