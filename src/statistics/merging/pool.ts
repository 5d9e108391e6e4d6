import { sizeOf } from '../../core/tensor/index.js';
import {
  alignLayouts,
  restore,
  takeSnapshot,
  type Layout,
  type Statistic,
  type NamedMerge,
  type SnapshotBase,
  type Stamp,
  type Summary,
} from '../../core/engine/index.js';
import { kindOf } from '../registry.js';
import { MergeTree } from './merge-tree.js';

function inOrderOf(featureNames: readonly string[] | undefined, layout: Layout): Layout {
  if (featureNames === undefined) return layout;
  const own = new Set(layout.featureNames);
  const hasThem = own.size === featureNames.length && featureNames.every((name) => own.has(name));
  return hasThem ? { ...layout, featureNames } : layout;
}

/** The parts of one total. The first snapshot settles their kind, the first with data their shape. */
export class Pool {
  private readonly statistic: Statistic<Summary, SnapshotBase, unknown>;
  private readonly tree: MergeTree<Summary>;
  private readonly slots = new Map<string, number>();
  /** The origins whose part is held back, as a resumed run has taken it over. */
  private readonly hidden = new Set<string>();
  private hasSeparateParts = false;
  private layout!: Layout;
  private hasData = false;
  private decayedAt: number | undefined = undefined;

  constructor(first: SnapshotBase, definitions: readonly NamedMerge[]) {
    this.statistic = kindOf(first).statisticOf(first, definitions);
    this.tree = new MergeTree(this.statistic);
  }

  /** Whether no part is in the total. */
  get isVacant(): boolean {
    return this.slots.size === 0 && !this.hasSeparateParts;
  }

  /** Whether no part can come back either. */
  get isUnused(): boolean {
    return this.isVacant && this.hidden.size === 0;
  }

  /**
   * The summary of a snapshot that fits the others, in their order of features; `undefined` if it has seen nothing. The
   * first takes the order of `preferredNames`, if it has those.
   */
  admit(snapshot: SnapshotBase, preferredNames?: readonly string[]): Summary | undefined {
    const { layout: found, summary } = restore(this.statistic, snapshot);
    if (!this.hasData) this.layout = inOrderOf(preferredNames, found);
    if (summary === undefined) return undefined;
    const { layout, order } = alignLayouts(this.layout, found);
    this.layout = layout;
    this.hasData = true;
    if (snapshot.decayedAt !== undefined) this.decayedAt = Math.max(snapshot.decayedAt, this.decayedAt ?? -Infinity);
    return order === undefined ? summary : this.statistic.reorder(summary, order);
  }

  addSeparate(summary: Summary | undefined): void {
    this.hasSeparateParts = true;
    this.tree.addToFirst(summary);
  }

  /** Puts in the part of an origin, in place of any that it had. */
  set(origin: string, summary: Summary | undefined): void {
    const slot = this.slots.get(origin) ?? this.tree.addSlot();
    this.slots.set(origin, slot);
    this.hidden.delete(origin);
    this.tree.set(slot, summary);
  }

  hide(origin: string): void {
    this.remove(origin);
    this.hidden.add(origin);
  }

  remove(origin: string): void {
    const slot = this.slots.get(origin);
    if (slot !== undefined) this.tree.removeSlot(slot);
    this.slots.delete(origin);
    this.hidden.delete(origin);
  }

  snapshot(stamp: Stamp | undefined): SnapshotBase {
    const { statistic, layout } = this;
    return takeSnapshot(
      statistic,
      this.tree.total ?? statistic.empty(sizeOf(layout.shape)),
      layout,
      stamp,
      this.decayedAt,
    );
  }
}
