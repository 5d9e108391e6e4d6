// The protocol of a statistic. It brings its arithmetic; records, axes, weights, windows, decay, resuming, merging
// and storage come from shared code.
import type { Batch } from '../tensor/index.js';
import type { SnapshotBase, Stamp } from './snapshot.js';

/** What a statistic knows of some samples. Summaries are private: users see snapshots, which are copies. */
export interface Summary {
  /** How many non-finite values were left out. It adds up in a merge, and does not decay. */
  readonly skipped: number;
}

/** The part of a summary's algebra that joining snapshots needs. `merge` leaves its arguments as they are. */
export interface Mergeable<State extends Summary> {
  /** The identity of `merge`. */
  empty(features: number): State;
  /** Associative. It is passed around as a plain function. */
  merge(this: void, older: State, newer: State): State;
}

/** The whole algebra of a summary. `of` and `scale` leave their arguments as they are. */
export interface Summarizer<State extends Summary> extends Mergeable<State> {
  /** It must keep no reference to the batch's memory. */
  of(batch: Batch): State;
  /** Multiplies the weights by a factor in [0, 1] for each entry of `counts`. */
  scale(summary: State, factors: Float64Array): State;
  /** The total weight of each feature, or one total where the features always come together. */
  counts(summary: State): Float64Array;
  /** A hot path for `merge(summary, of(batch))`. It may change `summary`, and return it. */
  add?(summary: State, batch: Batch): State;
  /** The same for a summary of one feature and a finite value of weight 1. */
  addNumber?(summary: State, value: number): State;
}

/** The features that a summary covers. */
export interface Layout {
  /** The lengths of the kept axes; `[]` for numbers. */
  readonly shape: readonly number[];
  /** As snapshots hold it. Frozen, as they all share it. */
  readonly featureAxis: readonly number[];
}

/** What merges snapshots of one kind and settings. An app that merges bundles this much of every kind, and no more. */
export interface Merger<State extends Summary, Snapshot extends SnapshotBase> extends Mergeable<State> {
  readonly kind: SnapshotKind<Snapshot>;
  /** The kind and its settings, as messages say them: "moments of order 2". Only equal signatures merge. */
  readonly signature: string;
  /** Nothing that it holds is ever written again. Finish it with `stamped(snapshot, stamp)`. */
  snapshot(summary: State, layout: Layout, stamp: Stamp | undefined): Snapshot;
  /** The summary of a snapshot with this signature, bit for bit. The snapshot may be a structured clone. */
  restore(snapshot: Snapshot): State;
}

/** A summary that has snapshots, and so can be resumed, merged across workers and stored. */
export interface Statistic<State extends Summary, Snapshot extends SnapshotBase>
  extends Summarizer<State>, Merger<State, Snapshot> {}

/** What can be done with a snapshot of which only the `kind` is known. */
export interface SnapshotKind<Snapshot extends SnapshotBase> {
  readonly name: Snapshot['kind'];
  mergerOf(snapshot: Snapshot): Merger<Summary, Snapshot>;
  shapeOf(snapshot: Snapshot): readonly number[];
}

/** The figures of a snapshot as flat arrays, under names that are part of the stored formats. */
export type StoredFields = Readonly<Record<string, Float64Array>>;

/** How the snapshots of one kind are stored. */
export interface StoredForm<Snapshot extends SnapshotBase> {
  pack(snapshot: Snapshot): StoredFields;
  /** The reverse of `pack`. The fields come from outside: it throws a `FormatError` if they make no such snapshot. */
  unpack(fields: StoredFields, layout: Layout, skipped: number): Snapshot;
}
