import type { LogEntry } from '../../log-entry.js';
import { ContinuousSteps } from '../continuous-steps.js';
import { positionIn } from './labels.js';
import { PrintedLineReader, type Place, type PrintedLine } from './printed-line.js';
import { RecurringNames } from './recurring-names.js';

/** A line with metrics, and the place that it has or that the lines above it give. */
interface PlacedLine {
  readonly line: PrintedLine;
  readonly place: Place;
}

const NOWHERE: Place = { epoch: undefined, count: undefined, total: undefined };

/** A line such as `=== Fold 2/5 ===` holds for those below it. */
const FOLD_HEADING = /(?<![\w/-])fold[ :=#[]*(\d+)(?:(?: ?\/ ?| of )\d+)?[^\p{L}\d]*$/iu;

/** The fold is kept apart until a name of the entry has recurred, as its own always does. */
type PrintedEntry = LogEntry & { fold?: number };

function withFold(entry: PrintedEntry): LogEntry {
  if (entry.fold === undefined) return entry;
  const { fold, ...rest } = entry;
  return { ...rest, metrics: { fold, ...entry.metrics } };
}

const isSamePlace = (a: Place, b: Place): boolean => a.epoch === b.epoch && a.count === b.count;

/** What a trainer prints for people, as a log. */
export class ConsoleLog {
  private readonly reader: PrintedLineReader;
  private readonly names: RecurringNames;
  private readonly steps = new ContinuousSteps();
  private place = NOWHERE;
  private fold: number | undefined;
  /** The last line with metrics, which may yet be drawn over. */
  private shown: PlacedLine | undefined;
  private isShownLast = false;
  /** The last bar that has been read. */
  private lastBar: PlacedLine | undefined;
  private lastCounted: Place | undefined;
  /** How often each name has come, where no line names a step or an epoch. */
  private readonly occurrences = new Map<string, number>();

  /** `stepName` is the name that the caller has given for the step. */
  constructor(
    emit: (entry: LogEntry) => void,
    private readonly warn: (message: string) => void,
    private readonly stepName?: string,
  ) {
    this.reader = new PrintedLineReader(stepName);
    this.names = new RecurringNames((entry) => emit(withFold(entry)));
  }

  /** Whether a line with metrics has had the step that the caller has named, if any. */
  get hasNamedStep(): boolean {
    const { stepName } = this;
    return (
      stepName === undefined || (positionIn([stepName]) === 'epoch' ? this.place.epoch : this.lastCounted) !== undefined
    );
  }

  /** `followsReturn` says that the line before ended in a lone carriage return, so that this one is drawn over it. */
  add(text: string, number: number, ended: boolean, followsReturn: boolean): void {
    if (!ended && this.reader.isCutOff(text)) return this.warn(`line ${number} is cut off, and is left out`);
    // A bar has no line end, so what is printed while it runs is joined to it.
    const barEnd = text.includes('%|') ? text.indexOf(']', text.indexOf('%|')) + 1 : 0;
    if (barEnd > 0) this.addLine(text.slice(0, barEnd), followsReturn);
    if (barEnd === 0 || text.slice(barEnd).trim() !== '')
      this.addLine(text.slice(barEnd), followsReturn && barEnd === 0);
  }

  /** `isAtLineEnd` is false where the start of another line has come, as it has while a bar is being drawn. */
  pause(isAtLineEnd: boolean): void {
    const bar = this.shown?.line.bar;
    if (!bar || (bar.isFull && isAtLineEnd && this.isShownLast)) this.release();
  }

  end(): void {
    this.release();
    this.names.end();
  }

  private addLine(text: string, followsReturn: boolean): void {
    const line = this.reader.read(text);
    const isOverShown = this.isShownLast && followsReturn;
    this.isShownLast = false;
    if (!isOverShown && !this.shown?.line.bar) this.release();
    if (!line) return this.noteHeading(text);
    if (line.epoch !== undefined || line.count !== undefined) {
      this.place = { epoch: line.epoch ?? this.place.epoch, count: line.count, total: line.total };
    }
    const next = { line, place: this.place };
    if (this.shown && !isSamePlace(this.shown.place, next.place)) this.release();
    if (Object.keys(line.metrics).length > 0) this.show(next, isOverShown);
  }

  private noteHeading(text: string): void {
    const [, fold] = FOLD_HEADING.exec(text) ?? [];
    if (fold === undefined) return;
    this.release();
    this.fold = Number(fold);
  }

  private show(next: PlacedLine, isOverShown: boolean): void {
    const { shown } = this;
    const { bar, metrics, isRecord } = next.line;
    if (bar && !isRecord && this.isOtherLoop(next)) return;
    const shownBar = shown?.line.bar;
    // A line that is printed while a bar runs goes above it.
    if (shownBar && !shownBar.isFull && !bar) return this.read(next);
    // Lightning empties an epoch's bar before it gives it the next epoch's number.
    const isSameBar = shownBar && bar && (bar.isFull || !shownBar.isFull || next.line.epoch !== undefined);
    const hasItsNames = shown && Object.keys(shown.line.metrics).every((name) => Object.hasOwn(metrics, name));
    if (!(hasItsNames && (shownBar ? isSameBar : isOverShown)) || shown.line.isRecord) this.release();
    this.shown = next;
    this.isShownLast = true;
    if (bar) this.lastBar = next;
    if (isRecord) this.release();
  }

  /** Keras's `evaluate`, or a loop over the validation data, shows the names of the training's bar with another total. */
  private isOtherLoop({ line, place }: PlacedLine): boolean {
    const last = this.lastBar;
    if (!last || place.epoch === undefined || !isSamePlace(last.place, place)) return false;
    const [total, lastTotal] = [line.bar?.total, last.line.bar?.total];
    const sharesName = Object.keys(line.metrics).some((name) => Object.hasOwn(last.line.metrics, name));
    return sharesName && total !== undefined && lastTotal !== undefined && total !== lastTotal;
  }

  private release(): void {
    const { shown } = this;
    this.shown = undefined;
    if (shown) this.read(shown);
  }

  private read({ line, place }: PlacedLine): void {
    const { metrics, phase, bar, isRecord, namesMetric } = line;
    const { epoch } = place;
    const step = this.stepAt(place) ?? this.countOf(metrics);
    const entry: PrintedEntry = epoch === undefined ? { step, metrics } : { step, epoch, metrics };
    if (this.fold !== undefined) entry.fold = this.fold;
    const isLikely = namesMetric && (place !== NOWHERE || bar !== undefined);
    this.names.add(
      phase === undefined ? entry : { ...entry, phase },
      isRecord ? 'certain' : isLikely ? 'likely' : 'possible',
    );
  }

  private stepAt(place: Place): number | undefined {
    const { epoch, count } = place;
    const last = this.lastCounted;
    if (count === undefined) return epoch === undefined ? undefined : this.steps.validation(epoch);
    this.lastCounted = place;
    // Counting from 0, an epoch is one longer than its last count.
    const epochLength = last && Math.max(last.total ?? 0, last.count! + Number(count === 0));
    return this.steps.training(count, epoch, epochLength);
  }

  private countOf(metrics: Record<string, number>): number {
    const names = Object.keys(metrics);
    const count = names.reduce((most, name) => Math.max(most, this.occurrences.get(name) ?? 0), 0);
    for (const name of names) this.occurrences.set(name, count + 1);
    return count;
  }
}
