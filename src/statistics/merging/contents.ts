import { rangeError } from '../../core/checks/index.js';
import type { Run } from '../../core/engine/index.js';

type Parts = NonNullable<Run['parts']>;

/** Every total carries its list, so it must not grow without end. */
const MOST_PARTS = 4096;

const idOf = ({ origin, order }: Parts[number]): string => `${order} ${origin}`;
const ownRuns = (origin: string, run: Run): Parts => [{ origin, order: run.order }, ...run.ancestors];

/** The runs whose data a total holds. It refuses a total beside one of its own parts, which would count twice. */
export class Contents {
  /** Replaced, never written, as snapshots share it. */
  parts: Parts = [];
  private readonly listed = new Set<string>();
  private readonly runs = new Map<string, Run>();
  /** For each run inside a total that came in: that total's origin. */
  private holders = new Map<string, string>();

  constructor(private readonly isReplaced: (origin: string) => boolean) {}

  /** Notes the newest run of an origin. A total's run comes again whenever it has gained parts. */
  note(origin: string, run: Run): void {
    const before = this.runs.get(origin);
    if (before?.order === run.order && (before.parts?.length ?? 0) >= (run.parts?.length ?? 0)) return;
    this.runs.set(origin, run);
    if (run.parts ?? before?.parts) this.checkAll();
    else if (this.holders.size > 0) this.check(origin, ownRuns(origin, run));
    this.list([...ownRuns(origin, run), ...(run.parts ?? [])]);
  }

  private checkAll(): void {
    this.holders = new Map();
    const live = [...this.runs].filter(([origin]) => !this.isReplaced(origin));
    for (const [origin, { parts = [] }] of live) {
      this.check(origin, parts);
      for (const part of parts) this.holders.set(idOf(part), origin);
    }
    for (const [origin, run] of live) this.check(origin, ownRuns(origin, run));
  }

  private check(origin: string, parts: Parts): void {
    for (const part of this.isReplaced(origin) ? [] : parts) {
      const holder = this.holders.get(idOf(part));
      if (holder === undefined || this.isReplaced(holder)) continue;
      throw rangeError(
        `expected parts of different data, got the origin ${JSON.stringify(part.origin)} twice, as the total ` +
          `${JSON.stringify(holder)} already holds it; merge either a total or its parts`,
      );
    }
  }

  private list(parts: Parts): void {
    const added: Parts[number][] = [];
    for (const part of parts) {
      if (this.listed.size === MOST_PARTS) break;
      if (this.listed.has(idOf(part))) continue;
      this.listed.add(idOf(part));
      added.push(part);
    }
    if (added.length > 0) this.parts = [...this.parts, ...added];
  }
}
