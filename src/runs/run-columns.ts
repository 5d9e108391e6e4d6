import { describe, formatError } from '../core/checks/index.js';
import type { LogEntry, SourceEntry } from './log-entry.js';
import type { ParserOptions } from './logs/options.js';
import { fromUntypedText } from './logs/params/param-values.js';
import { isMetricName, isTrainingMetric, splitOf } from './metric-names.js';

/** A column of such a name says which run a row is of. */
const NAMES_A_RUN =
  /^((cv[ _]?)?fold|(random[ _]?)?seed|model|run|trial|name|exp(eriment)?|variant|method|algo(rithm)?|optimizer|arch(itecture)?|config|params?[_/.].+)([ _]?(id|idx|name|type))?$/i;
/** Unless it measures the weights, as `param_norm` does. */
const MEASURES_WEIGHTS = /^params?[_/.](.*[_/.])?(norm|l2|mean|std|rms)$/i;
/** Or it follows the step, as the seed of each episode does. */
const MAY_FOLLOW_STEP = /seed|^param/i;
/** One of such a name may, unless it follows a schedule. */
const NAMES_A_SETTING =
  /^(lr|learning[ _]?rate|wd|weight[ _]?decay|momentum|dropout|bs|batch[ _]?size|(n_|num_)?layers|width|depth|hidden.*)$/i;
const DATE_OR_TIME = /\d[:/-]\d\d[:/-]\d/;
const MOST_RUNS = 10_000;

type Label = string | number;

/** Such a column is looked at even where the caller wants only other metrics, or its runs would pass for restarts. */
export const mayTellRuns = (name: string): boolean => NAMES_A_RUN.test(name) || NAMES_A_SETTING.test(name);

function namesRun(name: string, value: Label | undefined): boolean {
  if (typeof value !== 'number') return NAMES_A_RUN.test(name);
  // A fraction under `model` or `optimizer` is the time that it took.
  return NAMES_A_RUN.test(name) && (/^param/i.test(name) ? !MEASURES_WEIGHTS.test(name) : Number.isInteger(value));
}

/** A column that may yet turn out to tell runs apart. */
interface Candidate {
  readonly name: string;
  readonly namesRun: boolean;
  readonly seen: Set<Label>;
  value: Label;
  /** Whether it has changed where a step came again. */
  tellsApart: boolean;
  /** How far the step had gone on at its last change. */
  advance?: number;
}

function survivesAsName(candidate: Candidate, advance: number): boolean {
  const { name, value } = candidate;
  const keepsPace = advance > 0 && advance === candidate.advance && typeof value === 'number';
  candidate.advance = advance;
  candidate.tellsApart ||= advance <= 0;
  return candidate.tellsApart || !(keepsPace && MAY_FOLLOW_STEP.test(name));
}

/**
 * Finds the columns of a table, such as `fold` or `lr`, whose values tell runs apart: they change where a step comes
 * again, and are never new where the step goes on. The first rows cannot show that, so it reports what it finds, and
 * splits by the columns that it is given, which its caller has learned from an earlier reading.
 */
export class RunColumns {
  private candidates: Candidate[] | undefined;
  /** The cells of the row to come that are no metrics. */
  private cells = new Map<string, Label>();
  private last: LogEntry | undefined;
  private firstStep = NaN;
  private hasAdvanced = false;
  private found = '';
  /** The values of the given columns, which a row that leaves one empty takes from the row before. */
  private readonly labels = new Map<string, Label>();
  private readonly rowsOfRun = new Map<string, number>();

  /** `isPrinted` is for console text, whose lines are too unlike for more than a name to show such a column. */
  constructor(
    private readonly options: ParserOptions,
    private readonly isPrinted = false,
  ) {}

  /** Call it with each cell of text of the row to come. */
  noteText(name: string, text: string): void {
    if (!DATE_OR_TIME.test(text)) this.cells.set(name, text);
  }

  /** And with each number of a column that `mayTellRuns`, and that the caller has left out of `columns`. */
  noteNumber(name: string, value: number): void {
    this.cells.set(name, value);
  }

  /** The entry of a row, as one of its run. `isCounted` says that the row names no step. */
  assign(entry: LogEntry, isCounted: boolean): SourceEntry {
    const { runColumns = [], onRunColumns } = this.options;
    if (this.candidates?.length !== 0) this.examine(entry, isCounted);
    const assigned = runColumns.length > 0 ? this.split(entry, runColumns, isCounted) : entry;
    if (this.cells.size > 0) this.cells = new Map();
    return isCounted && onRunColumns ? { ...assigned, isCounted } : assigned;
  }

  private labelOf(name: string, { metrics }: LogEntry): Label | undefined {
    return this.cells.get(name) ?? (Object.hasOwn(metrics, name) ? metrics[name] : undefined);
  }

  private examine(entry: LogEntry, isCounted: boolean): void {
    const { last } = this;
    this.last = entry;
    if (!last) return this.start(entry, isCounted);
    const advance = isCounted ? 0 : entry.step - last.step;
    this.hasAdvanced ||= advance > 0;
    this.candidates = this.candidates!.filter((candidate) => {
      const value = this.labelOf(candidate.name, entry) ?? candidate.value;
      if (Object.is(value, candidate.value)) return true;
      candidate.value = value;
      return candidate.namesRun
        ? survivesAsName(candidate, advance)
        : this.survivesChange(candidate, advance, entry, last);
    });
    const telling = this.candidates.filter(({ tellsApart }) => tellsApart);
    // Until the step has gone on once, a schedule looks like a setting.
    const isSure = this.hasAdvanced || telling.some(({ namesRun }) => namesRun);
    this.report(isSure ? telling.map(({ name }) => name) : []);
  }

  private start(entry: LogEntry, isCounted: boolean): void {
    const numbers = Object.keys(entry.metrics);
    const isData = isCounted && !numbers.some(isTrainingMetric);
    const names = isData ? [] : [...this.cells.keys(), ...numbers.filter((name) => !isMetricName(name))];
    this.firstStep = entry.step;
    this.candidates = names
      .filter((name) => !this.isPrinted || namesRun(name, this.labelOf(name, entry)))
      .map((name) => {
        const value = this.labelOf(name, entry)!;
        return { name, namesRun: namesRun(name, value), seen: new Set([value]), value, tellsApart: false };
      });
  }

  private survivesChange(candidate: Candidate, advance: number, entry: LogEntry, last: LogEntry): boolean {
    const { name, value, seen } = candidate;
    if (advance > 0) return seen.has(value);
    // A run that is resumed with another setting goes back too, but not to its start.
    const mayTell =
      advance < 0 ? entry.step <= this.firstStep : typeof value === 'string' || NAMES_A_SETTING.test(name);
    const repeatsMetric = Object.keys(entry.metrics).some((key) => key !== name && Object.hasOwn(last.metrics, key));
    candidate.tellsApart ||= advance < 0 || (repeatsMetric && entry.phase === last.phase);
    return mayTell && seen.add(value).size <= MOST_RUNS;
  }

  private report(names: readonly string[]): void {
    const { onRunColumns, runColumns = [], refusesMixedRuns } = this.options;
    const found = names.map(describe).join(', ');
    if (found === this.found) return;
    this.found = found;
    onRunColumns?.(names);
    if (!refusesMixedRuns || names.every((name) => runColumns.includes(name))) return;
    throw formatError(
      `expected one run, got rows of several, told apart by ${found}; give runColumns: [${found}], and filter or ` +
        'group by entry.run, or give runColumns: [] for the rows as they are',
    );
  }

  private split(entry: LogEntry, columns: readonly string[], isCounted: boolean): SourceEntry {
    const metrics = { ...entry.metrics };
    const params: [string, Label][] = [];
    let { phase } = entry;
    for (const name of columns) {
      const label = this.labelOf(name, entry) ?? this.labels.get(name) ?? '';
      this.labels.set(name, label);
      delete metrics[name];
      if (typeof label === 'string' && splitOf(label)) phase = label;
      else params.push([name, label]);
    }
    const run = params.map(([name, label]) => `${name}=${label}`).join(' ');
    const row = this.rowsOfRun.get(run) ?? this.addRun(run, params);
    this.rowsOfRun.set(run, row + 1);
    return { ...entry, step: isCounted ? row : entry.step, phase, metrics, run };
  }

  private addRun(run: string, labels: readonly [string, Label][]): number {
    if (this.rowsOfRun.size === MOST_RUNS) {
      throw formatError(`expected at most ${MOST_RUNS} runs in a table, got more; choose its metrics with --columns`);
    }
    const params = labels.map(([name, label]) => [name, fromUntypedText(String(label)) ?? label]);
    this.options.onFacts?.({ run, params: Object.fromEntries(params) });
    return 0;
  }
}
