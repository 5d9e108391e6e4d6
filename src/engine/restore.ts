import { rangeError } from '../checks/index.js';
import { createLayout } from './layout.js';
import { expectKind, type SnapshotBase } from './snapshot.js';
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
  const layout = createLayout(kind.shapeOf(snapshot), snapshot.featureAxis);
  const isVacant = snapshot.count === 0 && snapshot.skipped === 0;
  return { layout, summary: isVacant ? undefined : merger.restore(snapshot) };
}
