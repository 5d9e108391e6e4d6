import { rangeError } from '../../checks/index.js';
import type { Run } from '../../engine/index.js';

const ancestorsOf = (run: Run | undefined): Run['ancestors'] => run?.ancestors ?? [];

/**
 * Which origins have been taken over by a resumed run. It goes only by the newest run of each origin, so the answer
 * does not depend on the order of arrival.
 */
export class Lineage {
  /** The newest run of each origin. */
  readonly runs = new Map<string, Run | undefined>();
  /** For each origin, those that descend from it, with the order of the run that they took over. */
  private readonly heirs = new Map<string, Map<string, number>>();

  /** Records an origin's newest run, and gives the origins whose standing may have changed. */
  setRun(origin: string, run: Run | undefined): Set<string> {
    const affected = new Set([origin]);
    for (const ancestor of ancestorsOf(this.runs.get(origin))) {
      this.heirs.get(ancestor.origin)?.delete(origin);
      affected.add(ancestor.origin);
    }
    this.runs.set(origin, run);
    for (const ancestor of ancestorsOf(run)) {
      const heirs = this.heirs.get(ancestor.origin) ?? new Map<string, number>();
      this.heirs.set(ancestor.origin, heirs.set(origin, ancestor.order));
      affected.add(ancestor.origin);
    }
    affected.forEach((name) => this.refuseFork(name));
    return affected;
  }

  isReplaced(origin: string): boolean {
    const run = this.runs.get(origin);
    // A run that has itself gone on under the same name is replaced only by its own descendants.
    const continuesItself = ancestorsOf(run).some((ancestor) => ancestor.origin === origin);
    for (const [heir, takenOver] of this.heirs.get(origin) ?? []) {
      if (heir !== origin && (!continuesItself || run!.order <= takenOver)) return true;
    }
    return false;
  }

  private refuseFork(origin: string): void {
    const live = [...(this.heirs.get(origin)?.keys() ?? [])].filter((heir) => !this.isReplaced(heir));
    if (live.length < 2) return;
    const [ancestor, first, second] = [origin, ...live].map((name) => JSON.stringify(name));
    throw rangeError(
      `expected one origin to continue ${ancestor}, got ${first} and ${second}, which would count it twice; ` +
        'for a retry, name the origin, and for several workers, start them empty and hand the checkpoint to mergeStats',
    );
  }
}
