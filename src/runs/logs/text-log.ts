import { isObject } from '../../core/checks/index.js';
import { namesPosition } from '../../formats/tables/index.js';
import { LineReader, tryJson } from '../../formats/text/index.js';
import type { LogEntry } from '../log-entry.js';
import { RunColumns } from '../run-columns.js';
import { ConsoleLog } from './console/console-log.js';
import { ForgivingLines } from './forgiving-lines.js';
import { isWholeLog, JsonLog } from './json/json-log.js';
import type { FileReading, FormatReader } from './log-format.js';
import { noNumbers, TableLog } from './table-log.js';
import { hasContent, hasNumberCell, isHeaderAndRow, isJsonLine, isLogHeader, isProse, isRow } from './text-layout.js';

/** The lines at the top are held until they show the layout, or else up to these limits. */
const MOST_HELD_LINES = 1000;
const MOST_HELD_CHARACTERS = 2 ** 18;

type Layout = 'table' | 'json' | 'console';

interface HeldLine {
  readonly text: string;
  readonly line: number;
  readonly ended: boolean;
}

/** Cuts text into lines, and hands them to the reader of tables, of JSON or of console text, as the first ones decide. */
export class TextLog implements FormatReader {
  private readonly lines: LineReader | ForgivingLines;
  private readonly table: TableLog;
  private readonly json: JsonLog;
  private readonly printedRuns: RunColumns;
  private console: ConsoleLog;
  private layout: Layout | undefined;
  private held: HeldLine[] = [];
  private heldCharacters = 0;
  /** The held lines that are neither empty nor comments. */
  private top: string[] = [];
  /** Whether one of those is neither a row nor JSON. */
  private holdsProse = false;
  /** What the held lines give, if they are console text. */
  private heldEntries: LogEntry[] = [];
  private header: string | undefined;
  private firstText: HeldLine | undefined;
  private hasPrintedEntries = false;

  constructor(private readonly reading: FileReading) {
    const { options, warn } = reading;
    this.table = new TableLog(reading);
    this.json = new JsonLog(reading);
    this.printedRuns = new RunColumns(options, true);
    this.console = this.newConsole();
    const onLine = (text: string, line: number, ended: boolean): void => this.addLine(text, line, ended);
    const { isMixed, encoding } = options;
    this.lines = isMixed ? new ForgivingLines(onLine, encoding, warn) : new LineReader(onLine, encoding, warn);
  }

  get isTrainingLog(): boolean {
    return (
      this.hasPrintedEntries || (this.layout === 'json' ? this.json.isTrainingLog : this.reading.builder.hasPositions)
    );
  }

  push(bytes: Uint8Array): void {
    this.lines.push(bytes);
  }

  pause(): void {
    // A document is written whole, and often without a line end.
    const rest = this.lines.unfinishedLine();
    if (!this.layout) this.decide(this.top.length === 0 && isWholeLog(rest) ? 'json' : this.likelyLayout());
    if (this.layout === 'table') return this.table.pause();
    if (this.layout === 'json' && (this.json.endsWith(rest) || (!this.json.hasStarted && isWholeLog(rest))))
      this.lines.end();
    this.json.pause();
    this.console.pause(rest === '' && !this.lines.followsReturn);
    if (!this.layout && this.isConsoleText()) this.decide('console');
  }

  end(): void {
    this.lines.end();
    if (this.layout !== 'table') this.console.end();
    if (!this.layout) this.decide(this.isConsoleText() ? 'console' : (this.likelyLayout() ?? 'table'));
    if (this.layout === 'table') this.table.end();
    if (this.layout === 'json') this.json.end();
    if (this.layout === 'console' && !this.hasPrintedEntries)
      throw noNumbers(this.firstText!.line, this.firstText!.text);
    if (!this.hasPrintedEntries || !this.console.hasNamedStep) this.reading.builder.checkStep();
  }

  private newConsole(): ConsoleLog {
    return new ConsoleLog((entry) => this.addPrinted(entry), this.reading.warn, this.reading.options.step);
  }

  private addLine(text: string, line: number, ended: boolean): void {
    if (this.layout === 'table') return this.addToTable(text, line, ended);
    if (this.layout === 'json') return this.addAmongJson(text, line, ended);
    if (this.layout === 'console') return this.console.add(text, line, ended, this.lines.followsReturn);
    this.held.push({ text, line, ended });
    this.heldCharacters += text.length;
    if (hasContent(text)) {
      this.firstText ??= this.held.at(-1);
      this.top.push(text);
      this.holdsProse ||= isProse(text, isJsonLine(this.top[0]));
      this.decide(this.provenLayout(text));
      if (this.layout) return;
    }
    this.console.add(text, line, ended, this.lines.followsReturn);
    if (this.isConsoleText()) this.decide('console');
    else if (this.isFull())
      this.decide(this.likelyLayout((row) => isRow(row) || hasNumberCell(row) || isLogHeader(row)) ?? 'console');
  }

  /** It takes two lines to show a table, however long they are, and comments show nothing. */
  private isFull(): boolean {
    const { top, held, heldCharacters } = this;
    const isPastAll = held.length >= 100 * MOST_HELD_LINES || heldCharacters >= 64 * MOST_HELD_CHARACTERS;
    return isPastAll || top.length >= MOST_HELD_LINES || (top.length > 1 && heldCharacters >= MOST_HELD_CHARACTERS);
  }

  /** What the newest of the held lines proves. */
  private provenLayout(text: string): Layout | undefined {
    const { top } = this;
    const { separator, header } = this.reading.options;
    if ((separator ?? header) !== undefined) return isJsonLine(text) ? 'json' : 'table';
    if (top.length === 1 && isJsonLine(text) && !/^\s*\{/.test(text)) return 'json';
    // A trainer may print its configuration as JSON before it prints text.
    const record = text.startsWith('{"') ? tryJson(text) : undefined;
    if (isObject(record) && namesPosition(Object.keys(record))) return 'json';
    if (top.length < 2 || isJsonLine(top[0]) || !isHeaderAndRow(top.at(-2)!, text, top.length === 2)) return undefined;
    this.header = top.at(-2);
    return 'table';
  }

  private isConsoleText(): boolean {
    return this.heldEntries.length > 0 && this.holdsProse;
  }

  /** What most of the held lines look like. */
  private likelyLayout(mayBeRow = isRow): Layout | undefined {
    const { top } = this;
    if (top.length === 0) return this.isFull() ? 'table' : undefined;
    const isMost = (test: (line: string) => boolean): boolean => 2 * top.filter(test).length >= top.length;
    if (isJsonLine(top[0]) || isMost((line) => line.startsWith('{"'))) return 'json';
    return isMost(mayBeRow) ? 'table' : undefined;
  }

  private decide(layout: Layout | undefined): void {
    if (!layout) return;
    const { held, heldEntries } = this;
    this.layout = layout;
    this.held = [];
    this.top = [];
    this.heldEntries = [];
    if (layout === 'console') return heldEntries.forEach((entry) => this.addPrinted(entry));
    this.console = this.newConsole();
    for (const { text, line, ended } of held) this.addLine(text, line, ended);
  }

  /** Other text, which would spoil the table, can be told from its rows only by their width. */
  private addToTable(text: string, line: number, ended: boolean): void {
    if (this.reading.options.isMixed && this.header !== undefined) {
      if (text === this.header || isLogHeader(text)) this.header = text;
      else if (!isHeaderAndRow(this.header, text, true)) return;
    }
    this.table.add(text, line, ended);
  }

  /** Text between records is what else the trainer has printed. It is the log only if the records are not. */
  private addAmongJson(text: string, line: number, ended: boolean): void {
    const record = this.json.recordIn(text);
    if (record !== undefined) this.json.add(record, line, ended);
    else if (!this.json.isTrainingLog || this.hasPrintedEntries)
      this.console.add(text, line, ended, this.lines.followsReturn);
  }

  private addPrinted(entry: LogEntry): void {
    if (!this.layout) return void this.heldEntries.push(entry);
    this.hasPrintedEntries = true;
    this.reading.emit(this.reading.builder.select(this.printedRuns.assign(entry, false)));
  }
}
