import type { LogEntry } from '../training/log-entry.js';
import { isRemark } from '../formats/table/index.js';
import { ByteQueue, LineReader, startsJson } from '../formats/text/index.js';
import { decodeEvent } from './decode-event.js';
import { EntryBuilder } from './entry-builder.js';
import { RECORD_HEAD_BYTES, RecordReader, startsRecord } from './event-records.js';
import { isWholeLog, JsonLog } from './json-log.js';
import type { LogOptions, RunContext } from './options.js';
import { tryJson } from './parse-json.js';
import { TableLog } from './table-log.js';

const MOST_TITLE_LINES = 50;

/** Turns the bytes of a log into entries, as they come. The content tells the format. */
export class LogParser {
  private readonly head = new ByteQueue();
  private readonly builder: EntryBuilder;
  private readonly table: TableLog;
  private records: RecordReader | undefined;
  private lines: LineReader | undefined;
  private json: JsonLog | undefined;
  private isTable = false;
  /** Whether the lines so far could all be a title. */
  private isAtTop = true;

  constructor(
    private readonly emit: (entry: LogEntry) => void,
    private readonly options: LogOptions = {},
    private readonly run: RunContext = { scalarTags: new Set() },
  ) {
    this.builder = new EntryBuilder(options, run.continuousSteps);
    this.table = new TableLog(this.builder, emit, options, run);
  }

  /** Whether what has been read has steps or epochs, and so is a training log and not data or a configuration. */
  get isTrainingLog(): boolean {
    return this.builder.hasPositions && !this.json?.isLoneObject;
  }

  push(bytes: Uint8Array): void {
    const reader = this.records ?? this.lines;
    if (reader) return reader.push(bytes);
    this.head.append(bytes);
    if (this.head.length >= RECORD_HEAD_BYTES) this.start();
  }

  /** No more bytes are there for now: emits all that is complete. More may be pushed later. */
  pause(): void {
    // An event file starts with a length, whose high bytes are 0.
    if (this.head.length >= 4 && !this.head.bytes.includes(0)) this.start();
    if (!this.lines || this.json) return;
    if (this.isTable) this.table.reader.pause();
    else if (isWholeLog(this.lines.unfinishedLine())) this.lines.end();
  }

  end(): void {
    if (!this.records && !this.lines) this.start();
    this.lines?.end();
    if (this.json) this.json.end();
    else if (this.lines) this.table.end();
    if (this.records?.isInRecord) {
      this.options.onWarning?.(`the record at byte ${this.records.offset} is cut off, and is left out`);
    }
    this.builder.checkWanted();
  }

  private start(): void {
    if (startsRecord(this.head.bytes)) {
      this.records = new RecordReader((payload) => {
        const entry = decodeEvent(payload, this.run.scalarTags);
        if (entry) this.emit(this.builder.select(entry));
      });
    } else {
      this.lines = new LineReader((text, line, ended) => this.addLine(text, line, ended), this.options.encoding, (message) => this.options.onWarning?.(message));
    }
    this.push(this.head.take(this.head.length));
  }

  private addLine(text: string, line: number, ended: boolean): void {
    if (this.isAtTop && text.trim() !== '' && !isRemark(text)) {
      // After a title, only a whole record is proof enough of JSON.
      const isJson = this.isTable ? text.startsWith('{"') && tryJson(text) !== undefined : startsJson(text);
      if (isJson) this.json = new JsonLog(this.builder, this.emit, this.options);
      this.isTable = !isJson;
      this.isAtTop = !isJson && line < MOST_TITLE_LINES && !this.table.hasEntries && !/^\s*-?[\d.]+[,;\t]/.test(text);
    }
    if (this.json) this.json.add(text, line, ended);
    else this.table.reader.add(text, line, ended);
  }
}
