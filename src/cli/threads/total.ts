import type { SnapshotBase } from '../../core/engine/index.js';
import { MergedTotal } from '../../statistics/merging/merged-total.js';

/** The statistics of the pieces so far, taken together. */
export class Total<Snapshot extends SnapshotBase> {
  private merged: MergedTotal | undefined;

  /** A piece with no rows has no snapshot. */
  add(snapshot: Snapshot | undefined): void {
    if (snapshot) (this.merged ??= new MergedTotal()).addSeparate([[undefined, snapshot]]);
  }

  output(): Snapshot | undefined {
    return this.merged?.total() as Snapshot | undefined;
  }
}
