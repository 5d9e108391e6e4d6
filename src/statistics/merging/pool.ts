import {
  age,
  alignLayouts,
  fadingNonFinite,
  restore,
  takeSnapshot,
  timed,
  withEffectiveCount,
  type Layout,
  type NamedMerge,
  type SnapshotBase,
  type Stamp,
  type Statistic,
  type Summary,
  type Timing,
} from '../../core/engine/index.js';
import { sizeOf } from '../../core/tensor/index.js';
import { kindOf } from '../registry.js';
import { MergeTree } from './merge-tree.js';

/** The summary of a snapshot, or of several. One that has seen nothing has none. */
export interface TimedSummary extends Timing {
  readonly summary: Summary | undefined;
}

/** An origin, or a token for a part that has none. */
type Source = string | object;

function inOrderOf(featureNames: readonly string[] | undefined, layout: Layout): Layout {
  if (featureNames === undefined) return layout;
  const own = new Set(layout.featureNames);
  const hasThem = own.size === featureNames.length && featureNames.every((name) => own.has(name));
  return hasThem ? { ...layout, featureNames } : layout;
}

const later = (first: number | undefined, second: number | undefined): number | undefined =>
  first === undefined || second === undefined ? (first ?? second) : Math.max(first, second);

/** The parts of one total. The first snapshot settles their kind, the first with data their shape. */
export class Pool {
  private readonly statistic: Statistic<Summary, SnapshotBase, unknown>;
  /** By half-life, as only parts that age alike can be merged ahead of time. */
  private readonly trees = new Map<number | undefined, MergeTree<TimedSummary>>();
  private readonly slots = new Map<Source, { tree: MergeTree<TimedSummary>; slot: number; end: number }>();
  /** The origins whose part is held back, as a resumed run has taken it over. */
  private readonly hidden = new Set<string>();
  private hasSeparateParts = false;
  /** No part's window has passed before this time. */
  private earliestEnd = Infinity;
  private layout!: Layout;
  private hasData = false;

  constructor(first: SnapshotBase, definitions: readonly NamedMerge[]) {
    this.statistic = fadingNonFinite(withEffectiveCount(kindOf(first).statisticOf(first, definitions)));
  }

  /** Whether no part is in the total. */
  get isVacant(): boolean {
    return this.slots.size === 0 && !this.hasSeparateParts;
  }

  /** Whether no part can come back either. */
  get isUnused(): boolean {
    return this.isVacant && this.hidden.size === 0;
  }

  /** The newest time among the parts. */
  get asOf(): number | undefined {
    let newest: number | undefined;
    for (const { total } of this.trees.values()) newest = later(newest, total?.asOf);
    return newest;
  }

  /** Reads a snapshot that fits the others, in their order of features. The first takes that of `preferredNames`. */
  admit(snapshot: SnapshotBase, preferredNames?: readonly string[]): TimedSummary {
    const { layout: found, summary } = restore(this.statistic, snapshot);
    if (!this.hasData) this.layout = inOrderOf(preferredNames, found);
    if (summary === undefined) return timed<TimedSummary>({ summary }, snapshot);
    const { layout, order } = alignLayouts(this.layout, found);
    this.layout = layout;
    this.hasData = true;
    return timed<TimedSummary>({ summary: order ? this.statistic.reorder(summary, order) : summary }, snapshot);
  }

  addSeparate(part: TimedSummary): void {
    // A window must be able to leave again.
    if (part.duration !== undefined) return this.set({}, part);
    this.hasSeparateParts = true;
    this.treeFor(part).addToFirst(part);
  }

  /** Puts in the part of an origin, in place of any that it had. */
  set(source: Source, part: TimedSummary): void {
    const tree = this.treeFor(part);
    if (this.slots.get(source)?.tree !== tree) this.remove(source);
    const slot = this.slots.get(source)?.slot ?? tree.addSlot();
    const end = (part.asOf ?? Infinity) + (part.duration ?? Infinity);
    this.slots.set(source, { tree, slot, end });
    this.earliestEnd = Math.min(this.earliestEnd, end);
    tree.set(slot, part);
  }

  hide(origin: string): void {
    this.remove(origin);
    this.hidden.add(origin);
  }

  remove(source: Source): void {
    const { tree, slot } = this.slots.get(source) ?? {};
    tree?.removeSlot(slot!);
    this.slots.delete(source);
    this.hidden.delete(source as string);
  }

  /** Drops the parts whose whole window has passed, and tells whether there were any. */
  expire(now: number): boolean {
    if (now < this.earliestEnd) return false;
    const before = this.slots.size;
    this.earliestEnd = Infinity;
    for (const [source, { end }] of this.slots) {
      if (end <= now) this.remove(source);
      else this.earliestEnd = Math.min(this.earliestEnd, end);
    }
    return this.slots.size < before;
  }

  snapshot(stamp: Stamp | undefined): SnapshotBase {
    const { statistic, layout, asOf } = this;
    let total: TimedSummary | undefined;
    for (const { total: part } of this.trees.values()) {
      if (part !== undefined) total = total === undefined ? part : this.join(total, part, asOf);
    }
    const summary = total?.summary ?? statistic.empty(sizeOf(layout.shape));
    return timed(takeSnapshot(statistic, summary, layout, stamp), total ?? {});
  }

  private treeFor({ halfLife }: TimedSummary): MergeTree<TimedSummary> {
    const tree = this.trees.get(halfLife) ?? new MergeTree<TimedSummary>((left, right) => this.join(left, right));
    this.trees.set(halfLife, tree);
    return tree;
  }

  /** Two parts as one, as of the newer. */
  private join(left: TimedSummary, right: TimedSummary, asOf = later(left.asOf, right.asOf)): TimedSummary {
    const [older, newer] = [this.aged(left, asOf), this.aged(right, asOf)];
    let summary = older ?? newer;
    if (older !== undefined && newer !== undefined) {
      summary = older === left.summary ? this.statistic.copy(older) : older;
      this.statistic.merge(summary, newer);
    }
    // A total ages as a whole only if all of its parts do.
    const halfLife = left.halfLife === right.halfLife ? left.halfLife : undefined;
    const duration = left.duration && right.duration && Math.max(left.duration, right.duration);
    return { summary, forgets: left.forgets ?? right.forgets, asOf, halfLife, duration };
  }

  /** The part's own summary, or a lighter copy. */
  private aged({ summary, asOf, halfLife }: TimedSummary, now: number | undefined): Summary | undefined {
    if (summary === undefined || halfLife === undefined || asOf === undefined || asOf === now) return summary;
    const copy = this.statistic.copy(summary);
    age(this.statistic, copy, now! - asOf, halfLife);
    return copy;
  }
}
