import { setField } from '../../../core/checks/index.js';
import type { LogEntry } from '../../log-entry.js';

const MOST_WAITING = 10_000;

/** How sure it is, from the line alone, that it reports on the training. */
type Certainty = 'certain' | 'likely' | 'possible';

/** Holds the first value of each name back until the name comes again. What is printed once is a setting or a remark. */
export class RecurringNames {
  private readonly known = new Set<string>();
  /** The entry that each other name came in. */
  private readonly waiting = new Map<string, LogEntry>();
  private readonly likely = new Set<LogEntry>();

  constructor(private readonly emit: (entry: LogEntry) => void) {}

  add(entry: LogEntry, certainty: Certainty): void {
    const names = Object.keys(entry.metrics);
    if (names.every((name) => this.known.has(name))) return this.emit(entry);
    if (this.waiting.size >= MOST_WAITING) this.waiting.clear();
    const earlier = new Set(names.flatMap((name) => this.waiting.get(name) ?? []));
    for (const first of earlier) {
      this.emitOnly(
        first,
        names.filter((name) => this.waiting.get(name) === first),
      );
    }
    for (const name of names) {
      if (this.waiting.delete(name) || certainty === 'certain') this.known.add(name);
      else if (!this.known.has(name)) this.waiting.set(name, entry);
    }
    if (certainty === 'likely' && this.known.size === 0 && this.likely.size < MOST_WAITING) this.likely.add(entry);
    this.emitOnly(
      entry,
      names.filter((name) => this.known.has(name)),
    );
  }

  /** In a training that ended after its first report, nothing could come again. */
  end(): void {
    if (this.known.size === 0) for (const entry of this.likely) this.emit(entry);
  }

  private emitOnly(entry: LogEntry, names: readonly string[]): void {
    const metrics: Record<string, number> = {};
    for (const name of names) setField(metrics, name, entry.metrics[name]);
    if (names.length > 0) this.emit({ ...entry, metrics });
  }
}
