// What a statistic brings: its arithmetic. Records, groups, names, windows, decay, resets, pacing, resuming, merging and
// file formats come from the engine.
import type { Rule } from '../checks/index.js';
import type { TensorBatch, FeatureAxis, FeatureAxisOption } from '../tensor/index.js';
import type { SnapshotBase, Stamp, WeightPerSample } from './snapshot.js';
import type { SnapshotTable } from './columns.js';

/** What to do with NaN and ±Infinity: let them show in the results, leave them out and count them, or fail. */
export type NonFinite = 'propagate' | 'skip' | 'error';

/**
 * What a statistic knows of some samples. It is private, and updated in place: a method changes its first argument. It
 * never changes the others, nor keeps memory of theirs that may be written later.
 */
export interface Summary {
  /** How many non-finite values were left out. It adds up in a merge, and does not decay. */
  skipped: number;
  /** The engine's own, and absent while all weights are 1. An array is replaced, never written. */
  weightPerSample?: WeightPerSample;
}

/** The features that a summary covers. */
export interface Layout extends Pick<SnapshotBase, 'featureNames'> {
  /** The lengths of the kept axes; `[]` for numbers. */
  readonly shape: readonly number[];
  /** As snapshots hold it. Frozen, as they all share it. */
  readonly featureAxis: readonly number[];
  /** The names that the inputs carry for their last axis, where that is the last of the kept axes. */
  readonly columnNames?: readonly string[];
  /** Of a table: what each column has held so far, which later rows and other parts must keep to. */
  readonly columnTypes?: ReadonlyMap<string, string>;
}

export interface Mergeable<State> {
  /** The identity of `merge`. Both may take over the memory of `spare`, which is no longer in use. */
  empty(features: number, spare?: State): State;
  copy(summary: State, spare?: State): State;
  /** Associative. */
  merge(older: State, newer: State): void;
}

/** What the engine knows of a stream when it asks for an input to be read. */
export interface ReadingContext {
  /** What earlier inputs or a checkpoint have settled, which this input must fit. */
  readonly layout: Layout | undefined;
  /** The user's choice, or else a checkpoint's. */
  readonly featureAxis: FeatureAxis | undefined;
  /** What a named input is matched to, and what messages call the features. */
  readonly featureNames: readonly string[] | undefined;
  readonly nonFinite: NonFinite;
  /** Whether each row of axis 0 has a group of its own, so that this axis holds samples. */
  readonly byRow: boolean;
}

/** An input that has passed every check, so that adding it cannot fail. */
export interface Reading<Data> {
  /** The context's, if it had one, with any new `columnTypes`. */
  readonly layout: Layout;
  /** `undefined` for an input such as `[]`, which has no samples and says nothing of their features. */
  readonly batch: Data | undefined;
  /** Masked or not. */
  readonly samples: number;
  /** The length of axis 0, if there is one. */
  readonly rows: number | undefined;
}

/** Turns what `select` gave, which may hold several tensors, into a batch. */
export interface Reader<Data> {
  /** Whether the value may be a record, each key of which gets a summary of its own. */
  readonly splitsRecords?: boolean;
  /** What such a value may be, in place of a number or a tensor. If `null` is one, it is read and not passed over. */
  readonly values?: Rule;
  checkFirstRecord?(record: Record<string, unknown>, featureAxis: FeatureAxisOption | undefined): void;
  /** Throws for anything that cannot be added. It changes nothing. */
  read(value: unknown, weight: unknown, mask: unknown, context: ReadingContext): Reading<Data>;
  /** The batch of some rows of axis 0. */
  takeRows(batch: Data, rows: readonly number[]): Data;
  /**
   * A faster `takeRows` for all groups at once, which is used in its place: whoever replaces the one must see to the
   * other. The batches last until the next call.
   */
  splitRows?(batch: Data, groups: readonly (readonly number[])[]): Data[];
}

/** Holds short batches, to be added as one. */
export interface BatchBuffer<Data> {
  /** Copies the batch, or refuses it. */
  hold(batch: Data): boolean;
  take(): Data | undefined;
}

/** How inputs become a summary. */
export interface Summarizer<State, Data = TensorBatch> extends Mergeable<State> {
  /** `tensorReader()`, for a statistic of one tensor. */
  readonly reader: Reader<Data>;
  /** A batch that has weights holds them as a `TensorBatch` does: `effectiveCount` comes from those. */
  add(summary: State, batch: Data): void;
  /** Used while no result is due, and nothing is forgotten. */
  createBuffer?(): BatchBuffer<Data>;
  /** A hot path for a summary of one feature and a finite value of weight 1. */
  addNumber?(summary: State, value: number): void;
  /** The total weight of each feature, or one total where the features always come together. It is only read. */
  counts(summary: State): Float64Array;
  /** Multiplies the weights by a factor in [0, 1] for each entry of `counts`. 0 also clears what is not finite. */
  scale(summary: State, factors: Float64Array): void;
  /** Whether no NaN or infinity spoils an entry of `counts`. With it, a decay forgets those too. */
  isFinite?(summary: State, feature: number): boolean;
}

/** The arithmetic of one kind, with its settings. */
export interface Statistic<State extends Summary, Snapshot extends SnapshotBase, Data = TensorBatch> extends Summarizer<
  State,
  Data
> {
  readonly kind: Snapshot['kind'];
  /** The kind and its settings, as messages say them: "moments of order 2". Only equal signatures merge. */
  readonly signature: string;
  signatureOf(snapshot: Snapshot): string;
  /** The lengths of the axes that a snapshot keeps. */
  shapeOf(snapshot: Snapshot): readonly number[];
  columnTypesOf?(snapshot: Snapshot): ReadonlyMap<string, string>;
  /** Made only when one is due. Nothing that it holds is ever written again. The engine adds the names and the stamp. */
  snapshot(summary: State, layout: Layout): Snapshot;
  /**
   * For unnamed numbers: the whole snapshot as one literal, or `undefined` to leave it to `snapshot`. It makes their
   * moments over ten times as fast, and their quantiles nearly twice.
   */
  snapshotOfNumbers?(summary: State, layout: Layout, stamp: Stamp): Snapshot | undefined;
  /** The summary of a snapshot with this signature, bit for bit. The snapshot may be a structured clone. */
  restore(snapshot: Snapshot): State;
  /** A summary whose feature `i` is feature `order[i]` of this one, for merging by name. */
  reorder(summary: State, order: readonly number[]): State;
}

/** The values of a snapshot as flat arrays, under names that are part of the stored formats. */
export type StoredFields = Readonly<Record<string, Float64Array>>;

/** The part of a user's statistic that merging needs. */
export interface NamedMerge {
  readonly name: string;
  merge(older: never, newer: never): unknown;
}

/** What the registry lists: all that can be done with a snapshot of which only the `kind` is known. */
export interface Kind<Snapshot extends SnapshotBase> {
  readonly name: Snapshot['kind'];
  /** `definitions` are the user's own statistics, which only a merge needs. */
  statisticOf(snapshot: Snapshot, definitions?: readonly NamedMerge[]): Statistic<Summary, Snapshot, unknown>;
  /** What `summary`, `toPrometheus` and the dashboard show. */
  columns(snapshot: Snapshot): SnapshotTable;
  pack(snapshot: Snapshot): StoredFields;
  /** What is stored besides numbers, as JSON. */
  detailsOf?(snapshot: Snapshot): unknown;
  /** The reverse of both. All comes from outside: it throws a `FormatError` if that makes no such snapshot. */
  unpack(fields: StoredFields, layout: Layout, skipped: number, details: unknown): Snapshot;
}
