// Between private summaries and the snapshots that users see.
import { rangeError } from '../checks/index.js';
import { createLayout } from './layout.js';
import { withNames } from './names.js';
import { expectKind, labelled, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Layout, Merger, Summary } from './statistic.js';

const LONGEST_SIGNATURE = 200;
const shorten = (text: string): string =>
  text.length > LONGEST_SIGNATURE ? `${text.slice(0, LONGEST_SIGNATURE)}…` : text;

/** A snapshot made ready to merge. One that has seen nothing has no summary, and fits any features. */
export interface Restored<State> {
  readonly layout: Layout;
  readonly summary: State | undefined;
}

/** Checks that `given` can be merged by `merger`, and gives a private copy of its summary. */
export function restore<State extends Summary, Snapshot extends SnapshotBase>(
  merger: Merger<State, Snapshot>,
  given: SnapshotBase,
): Restored<State> {
  const { kind } = merger;
  const snapshot = expectKind<Snapshot>(given, kind.name);
  if (Number.isNaN(snapshot.count)) {
    throw rangeError('expected statistics with a count, got none; to merge them, give momentsFrom() a count');
  }
  const { signature } = kind.mergerOf(snapshot);
  if (signature !== merger.signature) {
    throw rangeError(
      `expected ${shorten(merger.signature)}, got ${shorten(signature)}; gather all parts with the same options`,
    );
  }
  const { featureAxis, featureNames, namesFromHeader } = snapshot;
  const unnamed = createLayout(kind.shapeOf(snapshot), featureAxis);
  const layout = featureNames === undefined ? unnamed : { ...withNames(unnamed, featureNames), namesFromHeader };
  const isVacant = snapshot.count === 0 && snapshot.skipped === 0;
  return { layout, summary: isVacant ? undefined : merger.restore(snapshot) };
}

export function takeSnapshot<State extends Summary, Snapshot extends SnapshotBase>(
  merger: Merger<State, Snapshot>,
  summary: State,
  layout: Layout,
  stamp: Stamp | undefined,
  decayedAt: number | undefined,
): Snapshot {
  const isPlain = layout.shape.length === 0 && layout.featureNames === undefined && decayedAt === undefined;
  const ofNumbers = isPlain && stamp !== undefined ? merger.snapshotOfNumbers?.(summary, layout, stamp) : undefined;
  return ofNumbers ?? labelled(merger.snapshot(summary, layout), layout, stamp, decayedAt);
}
