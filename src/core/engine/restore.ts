// Between private summaries and the snapshots that users see.
import { rangeError } from '../checks/index.js';
import { createLayout, joinColumnTypes } from './layout.js';
import { withNames } from './names.js';
import { expectKind, labelled, type SnapshotBase, type Stamp } from './snapshot.js';
import type { Layout, Statistic, Summary } from './statistic.js';

const LONGEST_SIGNATURE = 200;
const shorten = (text: string): string =>
  text.length > LONGEST_SIGNATURE ? `${text.slice(0, LONGEST_SIGNATURE)}…` : text;

/** A snapshot made ready to merge. One that has seen nothing has no summary, and fits any features. */
export interface Restored<State> {
  readonly layout: Layout;
  readonly summary: State | undefined;
}

/** Checks that `given` can be merged by `statistic`, and gives a private copy of its summary. */
export function restore<State extends Summary, Snapshot extends SnapshotBase>(
  statistic: Statistic<State, Snapshot, unknown>,
  given: SnapshotBase,
): Restored<State> {
  const snapshot = expectKind<Snapshot>(given, statistic.kind);
  if (Number.isNaN(snapshot.count)) {
    throw rangeError('expected statistics with a count, got none; to merge them, give momentsFrom() a count');
  }
  const signature = statistic.signatureOf(snapshot);
  if (signature !== statistic.signature) {
    throw rangeError(
      `expected ${shorten(statistic.signature)}, got ${shorten(signature)}; gather all parts with the same options`,
    );
  }
  const named = withNames(createLayout(statistic.shapeOf(snapshot), snapshot.featureAxis), snapshot.featureNames);
  const layout = joinColumnTypes(named, statistic.columnTypesOf?.(snapshot));
  const isVacant = snapshot.count === 0 && snapshot.skipped === 0;
  return { layout, summary: isVacant ? undefined : statistic.restore(snapshot) };
}

export function takeSnapshot<State extends Summary, Snapshot extends SnapshotBase>(
  statistic: Pick<Statistic<State, Snapshot, unknown>, 'snapshot' | 'snapshotOfNumbers'>,
  summary: State,
  layout: Layout,
  stamp: Stamp | undefined,
): Snapshot {
  const isPlain = layout.shape.length === 0 && layout.featureNames === undefined;
  const ofNumbers = isPlain && stamp !== undefined ? statistic.snapshotOfNumbers?.(summary, layout, stamp) : undefined;
  return ofNumbers ?? labelled(statistic.snapshot(summary, layout), layout, stamp);
}
