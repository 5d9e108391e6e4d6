import { isRemark } from '../../../formats/tables/index.js';
import { LineReader, startsJson, tryJson } from '../../../formats/text/index.js';
import { consoleTextError } from '../console-text.js';
import { isWholeLog, JsonLog } from '../json/json-log.js';
import type { FileReading, Folder, FormatReader, LogFormat } from '../log-format.js';
import { TableLog } from '../table-log.js';

const MOST_TITLE_LINES = 50;
const MOST_TOP_LINES = 1000;
/** Of each of the first lines, this much is kept to tell what a file that is refused holds. */
const KEPT_CHARACTERS = 400;
const TRAINER_STATE = 'trainer_state.json';

const isCheckpoint = (name: string): boolean => /^checkpoint-\d+$/.test(name);
const stepOf = (checkpoint: string): number => Number(checkpoint.slice('checkpoint-'.length));

/** Tables and JSON. A run is one file, or the folder of a Hugging Face trainer. */
export const text: LogFormat = {
  matches: () => true,
  open: (reading) => new TextLog(reading),
  filesOfRun(folder) {
    const name = newestTrainerState(folder);
    return name === undefined ? undefined : [{ name, role: TRAINER_STATE }];
  },
  // Each checkpoint repeats the history of those before it, so together they are one run.
  owns: (_folder, name) => name === TRAINER_STATE || isCheckpoint(name),
};

function newestTrainerState(folder: Folder): string | undefined {
  const checkpoints = folder.folders.filter(isCheckpoint).sort((a, b) => stepOf(b) - stepOf(a));
  const last = checkpoints
    .map((name) => `${name}/${TRAINER_STATE}`)
    .find((name) => folder.changedAt(name) !== undefined);
  if (!folder.files.includes(TRAINER_STATE)) return last;
  // The state beside the checkpoints is written at the end of training, so a resumed run leaves it behind.
  const isResumed = last !== undefined && folder.changedAt(last)! > folder.changedAt(TRAINER_STATE)!;
  return isResumed ? last : TRAINER_STATE;
}

/** Cuts text into lines, and hands them to the reader of JSON or of tables, as the first ones decide. */
class TextLog implements FormatReader {
  private readonly lines: LineReader;
  private readonly table: TableLog;
  private json: JsonLog | undefined;
  private isTable = false;
  /** Whether the lines so far could all be a title. */
  private isAtTop = true;
  private readonly top: string[] = [];

  constructor(private readonly reading: FileReading) {
    this.table = new TableLog(reading);
    const { options, warn } = reading;
    this.lines = new LineReader((text, line, ended) => this.addLine(text, line, ended), options.encoding, warn);
  }

  get isTrainingLog(): boolean {
    return this.json?.isTrainingLog ?? this.reading.builder.hasPositions;
  }

  push(bytes: Uint8Array): void {
    this.explained(() => this.lines.push(bytes));
  }

  pause(): void {
    if (this.isTable && !this.json) return this.explained(() => this.table.pause());
    // A document is written whole, and often without a line end.
    const rest = this.lines.unfinishedLine();
    if (this.json ? this.json.endsWith(rest) : isWholeLog(rest)) this.lines.end();
    this.json?.pause();
  }

  end(): void {
    this.explained(() => {
      this.lines.end();
      (this.json ?? this.table).end();
    });
    this.reading.builder.checkStep();
  }

  /** Console text fails in many ways, whose advice is for tables. */
  private explained(read: () => void): void {
    try {
      read();
    } catch (error) {
      const isLog = this.table.hasEntries || this.reading.builder.hasPositions;
      throw (isLog ? undefined : consoleTextError(this.top)) ?? error;
    }
  }

  private addLine(text: string, line: number, ended: boolean): void {
    if (this.top.length < MOST_TOP_LINES && text.trim() !== '') this.top.push(text.slice(0, KEPT_CHARACTERS));
    if (this.isAtTop && text.trim() !== '' && !isRemark(text)) {
      // After a title, only a whole record is proof enough of JSON.
      const isJson = this.isTable ? text.startsWith('{"') && tryJson(text) !== undefined : startsJson(text);
      if (isJson) this.json = new JsonLog(this.reading);
      this.isTable = !isJson;
      this.isAtTop = !isJson && line < MOST_TITLE_LINES && !this.table.hasEntries && !/^\s*-?[\d.]+[,;\t]/.test(text);
    }
    (this.json ?? this.table).add(text, line, ended);
  }
}
