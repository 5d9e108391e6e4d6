import { sizeOf } from '../../tensor/index.js';
import {
  checkSameFeatures,
  restore,
  type Layout,
  type Merger,
  type SnapshotBase,
  type Stamp,
  type Summary,
} from '../../engine/index.js';
import { kindOf } from '../kinds.js';
import { MergeTree } from './merge-tree.js';

/** The parts of one total, a slot each. The first snapshot settles their kind, and the first with data their shape. */
export class Pool {
  readonly tree: MergeTree<Summary>;
  private readonly merger: Merger<Summary, SnapshotBase>;
  private layout!: Layout;
  private hasData = false;

  constructor(first: SnapshotBase) {
    this.merger = kindOf(first).mergerOf(first);
    this.tree = new MergeTree(this.merger.merge);
  }

  /** The summary of a snapshot that fits the others; `undefined` if it has seen nothing. */
  admit(snapshot: SnapshotBase): Summary | undefined {
    const { layout, summary } = restore(this.merger, snapshot);
    if (!this.hasData) this.layout = layout;
    else if (summary !== undefined) checkSameFeatures(this.layout, layout);
    this.hasData ||= summary !== undefined;
    return summary;
  }

  snapshot(stamp: Stamp | undefined): SnapshotBase {
    const { merger, layout } = this;
    return merger.snapshot(this.tree.total ?? merger.empty(sizeOf(layout.shape)), layout, stamp);
  }
}
