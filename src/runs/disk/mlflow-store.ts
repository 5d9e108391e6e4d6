import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, formatError, listNames, setField } from '../../core/checks/index.js';
import type { LogEntry } from '../log-entry.js';
import { EntryBuilder } from '../logs/entry-builder.js';
import { MlflowHistory } from '../logs/mlflow-history.js';
import type { FileReading } from '../logs/log-format.js';
import { fromUntypedText } from '../logs/params/param-values.js';
import type { Params, RunFacts, RunStatus } from '../logs/run-details.js';
import { withDatabase, type Query } from './sqlite.js';

/** Writers wait while we read, and give up after 20 s. */
const ROWS_AT_ONCE = 10_000;
/** The values of a run are held while they are put in order. */
const MOST_VALUES_OF_RUN = 20_000_000;
const STATUSES: Readonly<Record<string, RunStatus | undefined>> = {
  RUNNING: 'running',
  FINISHED: 'finished',
  FAILED: 'failed',
  KILLED: 'failed',
};

// Before MLflow 1.30, a run had its name only in a tag.
const RUNS = `
  select run_uuid as id, status,
    coalesce(nullif(runs.name, ''), (select value from tags where tags.run_uuid = runs.run_uuid and key = 'mlflow.runName')) as name,
    runs.lifecycle_stage != 'active' or experiments.lifecycle_stage != 'active' as isDeleted
  from runs join experiments using (experiment_id) order by start_time, runs.rowid`;
const LAST_ROW = 'select rowid, run_uuid, key, timestamp from metrics where rowid <= ? order by rowid desc limit 1';
const VALUES = `
  select rowid, key, value, timestamp, step, is_nan from metrics
  where run_uuid = ? and rowid > ? and rowid <= ? order by rowid limit ${ROWS_AT_ONCE}`;

interface RunRow {
  readonly id: string;
  readonly name: string | null;
  readonly status: string;
  readonly isDeleted: number;
}

interface ValueRow {
  readonly rowid: number;
  readonly key: string;
  readonly value: number;
  readonly timestamp: number;
  readonly step: number;
  readonly is_nan: number;
}

interface KnownRun {
  /** The facts that were last given, as JSON. */
  said: string;
  /** The rowid that its values have been read up to. */
  readTo: number;
  readonly histories: Map<string, MlflowHistory>;
}

/** What the caller gives to read a store with. */
type StoreReading = Pick<FileReading, 'emit' | 'options' | 'run'> & { readonly signal: AbortSignal };

/** MLflow's SQLite store, which is its default. Rows are only added, so each reading goes on from the last. */
export class MlflowStore {
  private readonly builder: EntryBuilder;
  /** Whether the caller keeps runs apart. Any other is given one run. */
  private readonly givesAll: boolean;
  private readonly runs = new Map<string, KnownRun>();
  private lastRow: { readonly rowid: number } | undefined;
  private lastParam = 0;
  private chosenId: string | undefined;

  constructor(private readonly reading: StoreReading) {
    this.builder = new EntryBuilder(reading.options, reading.run);
    this.givesAll = reading.options.onRunColumns !== undefined;
  }

  /** Gives the facts and the entries that are new. With `mayWait`, the run that the caller wants need not be there yet. */
  read(path: string, mayWait = false): Promise<void> {
    return withDatabase(path, async (query) => {
      // Taken first, so that each of these values is of a run that is listed.
      const [lastRow] = query<{ rowid: number }>(LAST_ROW, Number.MAX_SAFE_INTEGER);
      const listed = query<RunRow>(RUNS);
      if (this.hasLostRows(query, listed)) this.startAgain();
      const runs = this.givesAll ? listed : this.chosen(listed, mayWait);
      const [from, to] = [this.lastRow?.rowid ?? 0, lastRow?.rowid ?? 0];
      this.tellFacts(query, runs);
      const idsAfter = (): string[] =>
        query<{ run_uuid: string }>('select run_uuid from metrics where rowid > ?', from).map((row) => row.run_uuid);
      const grown = from > 0 && to - from <= ROWS_AT_ONCE ? new Set(idsAfter()) : undefined;
      for (const { id, isDeleted } of this.reading.options.onlyFacts ? [] : runs) {
        if (!isDeleted && (grown?.has(id) ?? true)) await this.readValues(query, id, to);
      }
      this.lastRow = lastRow;
    });
  }

  /** As after `mlflow gc`, or where the file is another store now. */
  private hasLostRows(query: Query, listed: readonly RunRow[]): boolean {
    const { lastRow } = this;
    const ids = new Set(listed.map(({ id }) => id));
    if ([...this.runs.keys()].some((id) => !ids.has(id))) return true;
    return lastRow !== undefined && JSON.stringify(query(LAST_ROW, lastRow.rowid)[0]) !== JSON.stringify(lastRow);
  }

  private startAgain(): void {
    this.reading.options.onRewritten?.();
    this.runs.clear();
    this.lastRow = this.chosenId = undefined;
    this.lastParam = 0;
  }

  private chosen(listed: readonly RunRow[], mayWait: boolean): RunRow[] {
    const { run: wanted } = this.reading.options;
    if (this.chosenId !== undefined) return listed.filter(({ id }) => id === this.chosenId);
    const active = listed.filter(({ isDeleted }) => !isDeleted);
    const matching = active.filter(({ id, name }) => wanted === undefined || wanted === name || wanted === id);
    if (matching.length === 1 || (matching.length === 0 && (mayWait || wanted === undefined))) {
      this.chosenId = matching[0]?.id;
      return matching;
    }
    const isRepeated = wanted !== undefined && matching.length > 1;
    const choices = isRepeated ? matching.map(({ id }) => id) : active.map(({ id, name }) => name ?? id);
    throw formatError(
      `expected one run${wanted === undefined ? '' : ` called ${describe(wanted)}`} in the store, got ${matching.length}; ` +
        `set the option run to one of ${listNames(choices)}`,
    );
  }

  private tellFacts(query: Query, runs: readonly RunRow[]): void {
    const params = new Map<string, Params>(runs.map(({ id }) => [id, {}]));
    type ParamRow = { rowid: number; run_uuid: string; key: string; value: string };
    const isFirst = runs.some(({ id }) => !this.runs.has(id));
    // A run that has come since the list was read may have had parameters by the last reading.
    for (const row of query<ParamRow>('select rowid, * from params where rowid > ?', isFirst ? 0 : this.lastParam)) {
      const [own, value] = [params.get(row.run_uuid), fromUntypedText(row.value)];
      if (own && value !== undefined) setField(own, row.key, value);
      this.lastParam = Math.max(this.lastParam, row.rowid);
    }
    for (const { id, name, status, isDeleted } of runs) {
      const known = this.runs.get(id) ?? { said: '', readTo: 0, histories: new Map() };
      const facts: RunFacts = { id, name: name ?? id, status: STATUSES[status], isHidden: isDeleted === 1 };
      const said = JSON.stringify(facts);
      if (said === known.said && Object.keys(params.get(id)!).length === 0) continue;
      this.runs.set(id, { ...known, said });
      this.reading.options.onFacts?.({ ...facts, params: params.get(id), ...(this.givesAll && { run: id }) });
    }
  }

  private async readValues(query: Query, run: string, to: number): Promise<void> {
    const { emit, options, signal } = this.reading;
    const known = this.runs.get(run)!;
    const { histories } = known;
    for (let count = 0; known.readTo < to && !signal.aborted; await nextTurn()) {
      const rows = query<ValueRow>(VALUES, run, known.readTo, to);
      for (const row of rows) {
        if (!histories.has(row.key)) histories.set(row.key, new MlflowHistory(row.key));
        histories.get(row.key)!.add(row.step, valueOf(row), row.timestamp);
      }
      known.readTo = rows.length < ROWS_AT_ONCE ? to : rows.at(-1)!.rowid;
      if ((count += rows.length) > MOST_VALUES_OF_RUN) {
        throw formatError(`expected at most ${MOST_VALUES_OF_RUN} values in a run, got more in ${run}`);
      }
    }
    const give = (entry: LogEntry): void => {
      const { step, time, metrics } = this.builder.select(entry);
      emit(this.givesAll ? { step, time, metrics, run } : { step, time, metrics });
    };
    for (const history of signal.aborted ? [] : histories.values()) history.flush(give, options.onRewritten);
  }
}

/** Throws if the caller has chosen a run, which only a store has a choice of. */
export function checkHasNoRuns({ run }: StoreReading['options']): void {
  if (run !== undefined)
    throw formatError("expected MLflow's SQLite store for the option run, got a log; leave it out");
}

/** SQLite has no NaN, and MLflow keeps an infinity as the largest float64. */
function valueOf({ value, is_nan: isNaN }: ValueRow): number {
  if (isNaN) return NaN;
  return Math.abs(value) === Number.MAX_VALUE ? value * Infinity : value;
}
