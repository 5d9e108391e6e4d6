import type { Fault } from './panels.js';
import type { DashboardTable } from './dashboard-table.js';
import { SkippedFeatures } from './skipped-features.js';

/** What a fault is called once it has passed. The others are forgotten. */
const REMEMBERED: Partial<Record<Fault['kind'], Fault['kind']>> = {
  'non-finite': 'was non-finite',
  'non-finite skipped': 'non-finite skipped',
  drifted: 'had drifted',
};

const UNTOLD_SKIP = 'Non-finite values were skipped, and the counts do not tell in which feature';

/** Which features are or were bad, and since when. A non-finite value or a drift is remembered after it has passed. */
export class FeatureFaults {
  /** The first thing that went wrong with the whole. */
  alarm: { readonly text: string; readonly step: number } | undefined;
  /** The first non-finite value or alarm of each feature that had one. */
  private readonly lasting = new Map<number, Fault>();
  /** What is wrong now. */
  private readonly present = new Map<number, Fault>();
  private readonly skips = new SkippedFeatures();

  add(step: number, table: DashboardTable): void {
    const { present, lasting } = this;
    for (let feature = 0; feature < table.features; feature++) {
      const kind = table.faultOf?.(feature);
      if (kind === undefined) {
        present.delete(feature);
        continue;
      }
      if (kind !== present.get(feature)?.kind) present.set(feature, { kind, step });
      const past = REMEMBERED[kind];
      if (past && !lasting.has(feature)) lasting.set(feature, { kind: past, step, cause: table.causeOf?.(feature) });
      if (kind === 'drifted') lasting.set(feature, { ...lasting.get(feature)!, lastStep: step });
    }
    const skipped = this.skips.add(table);
    for (const feature of skipped ?? []) {
      if (!lasting.has(feature)) lasting.set(feature, { kind: 'non-finite skipped', step });
    }
    const text = table.alarm ?? (skipped === undefined && lasting.size === 0 ? UNTOLD_SKIP : undefined);
    if (text !== undefined) this.alarm ??= { text, step };
  }

  cutFrom(step: number): void {
    for (const faults of [this.lasting, this.present]) {
      for (const [feature, fault] of faults) {
        if (fault.step >= step) faults.delete(feature);
        else if (fault.lastStep! >= step) faults.set(feature, { ...fault, lastStep: undefined });
      }
    }
    if (this.alarm && this.alarm.step >= step) this.alarm = undefined;
    this.skips.forgetCounts();
  }

  of(feature: number): Fault | undefined {
    const [first, now] = [this.lasting.get(feature), this.present.get(feature)];
    if (first === undefined || now === undefined || REMEMBERED[now.kind] === undefined) return first ?? now;
    return { kind: now.kind, step: first.step, cause: first.cause };
  }

  /** The features that had a non-finite value or drifted, the first to do so first. */
  get remembered(): number[] {
    return [...this.lasting.keys()];
  }

  get others(): number[] {
    return [...this.present.keys()].filter((feature) => !this.lasting.has(feature));
  }
}
