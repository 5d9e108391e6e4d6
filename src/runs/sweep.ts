import { maskText } from '../core/checks/index.js';
import type { SourceEntry } from './log-entry.js';
import type { Clues, LogPart, LogSource } from './log-source.js';
import type { Logger } from './logger.js';
import type { ParserOptions } from './logs/options.js';
import { mergeFacts } from './logs/run-details.js';
import { LoggedRun, type RunRecord } from './logged-run.js';

/** One reading of a log into a sweep. */
export interface SourceReading {
  /** For the log's parser, which reports through them. */
  readonly options: ParserOptions;
  add(entry: SourceEntry): void;
  /**
   * Call it at the end of the log, or of what there is so far. It lists the runs that have no entries yet, and returns
   * false if what has come shows that the entries went to the wrong runs: `withdraw` the log then, and read it again.
   */
  settle(): boolean;
}

/** Lightning logs this in place of a result that nobody gave it. */
const isPlaceholder = ({ metrics }: SourceEntry): boolean =>
  metrics.hp_metric === -1 && Object.keys(metrics).length === 1;

/** The runs that some logs hold. Formats supply entries and facts, and this decides which run each is of. */
export class Sweep<Record extends RunRecord> {
  /** By name, which no two share. */
  readonly runs = new Map<string, LoggedRun<Record>>();
  /** In the order that they were read. */
  readonly sources = new Set<LogSource>();
  private readonly runOfPart = new WeakMap<LogPart, LoggedRun<Record>>();
  /** By the ids and the homes of their parts. */
  private readonly known = new Map<string, LoggedRun<Record>>();

  /** `shorten` is given each name that a tracker has for a run. */
  constructor(
    private readonly createRecord: (name: string) => Record,
    private readonly shorten = (name: string): string => name,
  ) {}

  runsOf({ parts }: LogSource): LoggedRun<Record>[] {
    return [...new Set(parts.values())].flatMap((part) => this.runOfPart.get(part) ?? []);
  }

  /** Begins to read a log that is not in the sweep. */
  read(source: LogSource): SourceReading {
    this.sources.add(source);
    const placedBy = new Map<LogPart, Clues>();
    const place = (part: LogPart): LoggedRun<Record> | undefined => {
      const clues = source.learned.clues.get(part.key) ?? part.clues;
      placedBy.set(part, clues);
      return this.place(part, clues);
    };
    const router = new Router(source, (part) => (placedBy.has(part) ? this.runOfPart.get(part) : place(part)));
    let columns: readonly string[] = [];
    let isRewritten = false;

    const settle = (): boolean => {
      const { learned, parts } = source;
      if (isRewritten) learned.clues.clear();
      if (isRewritten) return false;
      if (parts.size === 0 && (source.error || !source.place.isOptional)) source.partOf();
      // A file that turns out to hold several runs is none itself.
      let isRight =
        String(columns) === String(learned.columns) && !(parts.size > 1 && parts.get('')?.hasEntries === false);
      learned.columns = columns;
      for (const part of parts.values()) {
        if (!placedBy.has(part)) place(part);
        const [before, now] = [placedBy.get(part)!, part.clues];
        if (JSON.stringify(before) === JSON.stringify(now)) continue;
        learned.clues.set(part.key, now);
        placedBy.set(part, now);
        isRight = this.holds(part, before, now) && isRight;
      }
      return isRight;
    };
    const options: ParserOptions = {
      ...router.options,
      runColumns: source.learned.columns,
      onRunColumns: (names) => (columns = names),
      onRewritten: () => (isRewritten = true),
      onFacts(facts) {
        if (facts.run === undefined) source.logged = mergeFacts(source.logged, facts);
        else source.partOf(facts.run).noteFacts(facts);
      },
    };
    return { options, add: (entry) => router.add(entry), settle };
  }

  /** Begins to read a log of the sweep once more, for some of its runs, whose loggers must have been cleared. */
  readAgain(source: LogSource, runs: ReadonlySet<LoggedRun<Record>>): Omit<SourceReading, 'settle'> {
    const router = new Router(source, (part) => [this.runOfPart.get(part)].find((run) => run && runs.has(run)));
    const options = { ...router.options, runColumns: source.learned.columns, onRunColumns: () => {} };
    return { options, add: (entry) => router.add(entry) };
  }

  /** Takes a log out, with its runs and all their other logs. Returns those logs, to be read again in this order. */
  withdraw(source: LogSource): LogSource[] {
    const withdrawn = new Set([source]);
    for (const next of withdrawn) {
      for (const run of this.runsOf(next)) {
        if (!this.runs.delete(run.name)) continue;
        for (const part of run.parts.keys()) withdrawn.add(part.source);
        run.record.drop?.();
      }
      next.clear();
    }
    for (const [key, run] of this.known) if (!this.runs.has(run.name)) this.known.delete(key);
    return [...this.sources].filter((other) => withdrawn.has(other) && this.sources.delete(other));
  }

  private place(part: LogPart, clues: Clues): LoggedRun<Record> | undefined {
    if (clues.isHidden && !(part.source.place.isNamed && part.key === '')) return undefined;
    const run = this.hostOf(part, clues) ?? this.addRun(part, clues);
    run.parts.set(part, clues);
    this.runOfPart.set(part, run);
    for (const key of keysOf(part, clues)) this.known.set(key, run);
    return run;
  }

  /** Whether a part is in the right run still, now that more is known of it. */
  private holds(part: LogPart, before: Clues, now: Clues): boolean {
    const run = this.runOfPart.get(part);
    if (before.name !== now.name || before.id !== now.id || before.isHidden !== now.isHidden) return false;
    run?.parts.set(part, now);
    // Where it was placed by an opening that has changed, it has been rewritten.
    return !before.opening && !(run && this.continuedRun(part, now, run));
  }

  private hostOf(part: LogPart, clues: Clues): LoggedRun<Record> | undefined {
    const known = keysOf(part, clues).map((key) => this.known.get(key));
    return known.find(Boolean) ?? this.continuedRun(part, clues);
  }

  private continuedRun(part: LogPart, { opening }: Clues, own?: LoggedRun<Record>): LoggedRun<Record> | undefined {
    // A log that is at home in a run goes where the first log of that run goes.
    if (!opening || (own && own.parts.keys().next().value !== part)) return undefined;
    return [...this.runs.values()].reverse().find((run) => run !== own && run.isContinuedBy(part, opening));
  }

  private addRun({ source, key }: LogPart, clues: Clues): LoggedRun<Record> {
    const { label, runLabel } = source.place;
    const place = key === '' ? runLabel : label;
    const own = clues.name ? this.shorten(clues.name) : key;
    const choices = (own ? [own, `${own} (${place})`] : [place]).map(maskText);
    let name = choices.find((choice) => !this.runs.has(choice));
    for (let count = 2; name === undefined || this.runs.has(name); count++) name = `${choices[0]} (${count})`;
    const run = new LoggedRun(name, this.createRecord(name));
    this.runs.set(name, run);
    return run;
  }
}

/** What a part shares with the other parts of its run. */
function keysOf({ source, key }: LogPart, { id }: Clues): string[] {
  return [...(id === undefined ? [] : [`id ${id}`]), ...(key === '' ? [`home ${source.place.home}`] : [])];
}

/** Takes each entry of a log to its run, through the logger that wrote it. */
class Router {
  private readonly routes = new Map<string, { part: LogPart; run?: LoggedRun; logger?: Logger }>();

  readonly options: ParserOptions = {
    onPurge: (step, key = '') => this.routeOf(key).logger?.restartAt(step),
    onSitting: () => this.routes.forEach(({ logger }) => logger?.beginSitting()),
  };

  constructor(
    private readonly source: LogSource,
    private readonly runOf: (part: LogPart) => LoggedRun | undefined,
  ) {}

  add(entry: SourceEntry): void {
    if (entry.step === 0 && isPlaceholder(entry)) return;
    const { part, run, logger } = this.routeOf(entry.run ?? '');
    const { phase } = this.source.place;
    part.noteEntry(entry);
    run?.record.add(phase === undefined || entry.phase !== undefined ? entry : { ...entry, phase }, logger!);
  }

  private routeOf(key: string): { part: LogPart; run?: LoggedRun; logger?: Logger } {
    const known = this.routes.get(key);
    if (known) return known;
    const part = this.source.partOf(key);
    const run = this.runOf(part);
    const route = { part, run, logger: run?.beginSitting(this.source.place) };
    this.routes.set(key, route);
    return route;
  }
}
