// A drift holds only its verdict, so that it stays small as a message. What was compared is kept beside it, for charts.
import type { SnapshotBase } from '../core/engine/index.js';
import type { Categories, Distribution } from '../statistics/index.js';

/** The two things that a drift has compared. */
export type DriftSides = TensorSides | TableSides;

/** A column is a snapshot of its own, which a window that has no value there lacks. */
export type ColumnSides = readonly [reference: Distribution | Categories, present?: Distribution | Categories];

interface TableSides {
  columnOf(feature: number): ColumnSides;
}

interface TensorSides {
  readonly reference: SnapshotBase;
  /** The window as it was. It is a function, as it may take time and only charts ask for it. */
  present(): SnapshotBase;
}

/** Registered, as the dashboard may come from another copy of the library. */
const SIDES = /* @__PURE__ */ Symbol.for('rxjs-metrics.driftSides');

/** Attaches to a drift what it has compared, for the dashboard. */
export const withSides = <Drift extends object>(drift: Drift, sides: DriftSides): Drift =>
  Object.defineProperty(drift, SIDES, { value: sides });

/** `undefined` for a copy of a drift, such as one that has crossed a port. */
export const sidesOf = (drift: object): DriftSides | undefined => (drift as { [SIDES]?: DriftSides })[SIDES];
