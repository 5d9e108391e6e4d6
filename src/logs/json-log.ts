import { describe, formatError, isObject, locate } from '../checks/index.js';
import type { LogEntry } from '../training/log-entry.js';
import { cellValue, isMissing, isRemark, namesPosition } from '../formats/table/index.js';
import type { EntryBuilder } from './entry-builder.js';
import { decodeJsonEntry } from './json-entry.js';
import { JsonScanner } from './json-scanner.js';
import type { LogOptions } from './options.js';
import { parseJson, tryJson } from './parse-json.js';

const DEEPEST_NESTING = 8;
const MOST_RESTARTS_TRIED = 16;

/** Whether a line is a whole log by itself, and so is complete without a line end. */
export const isWholeLog = (text: string): boolean => /^\s*\[|"log_history"/.test(text) && tryJson(text) !== undefined;

/** A log in JSON: an object a line, a list of objects, or the state of a Hugging Face trainer. */
export class JsonLog {
  private scanner: JsonScanner | undefined;
  private isFirstLine = true;
  private isFirstRecord = true;
  /** The line that the current record starts on. */
  private line = 0;

  constructor(
    private readonly builder: EntryBuilder,
    private readonly emit: (entry: LogEntry) => void,
    private readonly options: LogOptions,
  ) {}

  /** Whether it is just an indented object so far, as a configuration is. */
  get isLoneObject(): boolean {
    return this.scanner?.hasList === false;
  }

  add(text: string, line: number, ended: boolean): void {
    if (text[0] !== '{' && (text.trim() === '' || isRemark(text))) return;
    if (this.isFirstLine) {
      this.isFirstLine = false;
      const isDocument =
        /^\s*(\[|\{\s*$)|"log_history"/.test(text) || (/[,[{]\s*$/.test(text) && !/\},\s*$/.test(text));
      if (isDocument) this.scanner = new JsonScanner((record, start) => this.addText(record, start, true));
    }
    if (this.scanner) this.scanner.add(text, line);
    else this.addText(text.endsWith(',') ? text.slice(0, -1) : text, line, ended);
  }

  end(): void {
    this.scanner?.end();
  }

  private addText(text: string, line: number, ended: boolean): void {
    this.line = line;
    try {
      const record = this.parse(text, line, ended);
      if (record !== undefined) this.addRecord(record);
    } catch (error) {
      throw locate(error, `line ${line}`);
    }
  }

  private parse(text: string, line: number, ended: boolean): unknown {
    try {
      return parseJson(text);
    } catch (error) {
      if (this.scanner || !text.startsWith('{')) throw error;
      const restart = findRestart(text);
      if (!restart && (ended || this.isFirstRecord || (text.trimEnd().endsWith('}') && isBalanced(text)))) throw error;
      const before = restart && tryJson(text.slice(0, restart.at));
      if (before) this.addRecord(before);
      else this.options.onWarning?.(`${restart ? 'the start of ' : ''}line ${line} is cut off, and is left out`);
      return restart?.record;
    }
  }

  private addRecord(record: unknown): void {
    if (!isObject(record)) throw formatError(`expected a JSON object, got ${describe(record)}`);
    if (record.format === 'rxjs-metrics') throw formatError('expected a log, got statistics; read them with loadStats');
    const isRunInformation = this.isFirstRecord && describesRun(record);
    this.isFirstRecord = false;
    if (isRunInformation) return;
    const own = decodeJsonEntry(record);
    if (own) return this.emit(this.builder.select(own));
    this.addFields(record, '', 0);
    const entry = this.builder.finish();
    if (entry) this.emit(entry);
  }

  private addFields(record: Record<string, unknown>, prefix: string, depth: number): void {
    const { builder } = this;
    for (const key of Object.keys(record)) {
      const value = record[key];
      const name = depth === 0 ? key.trim() : prefix + key.trim();
      if (typeof value === 'number' || typeof value === 'boolean') {
        builder.number(builder.field(name), Number(value));
      } else if (typeof value === 'string') {
        const text = value.trim();
        const number = text.includes(',') ? undefined : cellValue(text, '.');
        if (number !== undefined) builder.number(builder.field(name), number);
        else if (!isMissing(text)) builder.text(builder.field(name), text, this.line);
      } else if (isObject(value) && depth < DEEPEST_NESTING) {
        this.addFields(value, `${name}/`, depth + 1);
      }
    }
  }
}

const isBalanced = (text: string): boolean => text.split('{').length === text.split('}').length;

/** Whether a value is a number, or an object with one. Lists are no metrics. */
function holdsMetric(value: unknown, depth = 0): boolean {
  if (!isObject(value)) return typeof value === 'number' || typeof value === 'boolean';
  return depth < DEEPEST_NESTING && Object.values(value).some((field) => holdsMetric(field, depth + 1));
}

/** MMCV starts a log with its environment and configuration, and perhaps a seed. */
function describesRun(record: Record<string, unknown>): boolean {
  const keys = Object.keys(record);
  if (namesPosition(keys)) return false;
  const isSetting = (key: string): boolean => key === 'seed' || !holdsMetric(record[key]);
  return keys.includes('env_info') || keys.includes('config') || (keys.includes('seed') && keys.every(isSetting));
}

/** A writer that was killed in mid-line and started again appends its first record to that line. */
function findRestart(text: string): { at: number; record: object } | undefined {
  let at = text.indexOf('{"', 1);
  for (let tries = 0; at > 0 && tries < MOST_RESTARTS_TRIED; tries++, at = text.indexOf('{"', at + 1)) {
    const record = tryJson(text.slice(at));
    if (isObject(record) && namesPosition(Object.keys(record))) return { at, record };
  }
  return undefined;
}
