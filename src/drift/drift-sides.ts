// A drift holds only its verdict, so that it stays small as a message. What was compared is kept beside it, for charts.
import type { SnapshotBase } from '../core/engine/index.js';
import type { Categories, Distribution } from '../statistics/index.js';

/** The two things that a drift has compared. */
export type DriftSides = TensorSides | TableSides;

/** A column is a snapshot of its own, which a window that has no value there lacks. */
export type ColumnSides = readonly [reference: Distribution | Categories, present?: Distribution | Categories];

interface TableSides {
  columnOf(feature: number): ColumnSides;
  /** The share of each side's rows that lack a value, where the columns themselves do not know it. */
  missingOf?(feature: number): readonly number[];
}

interface TensorSides {
  readonly reference: SnapshotBase;
  /** The window as it was. It is a function, as it may take time and only charts ask for it. */
  present(): SnapshotBase;
}

/** Registered, as the dashboard may come from another copy of the library. */
const SIDES = /* @__PURE__ */ Symbol.for('rxjs-metrics.driftSides');

/** Attaches to a drift what it has compared, for the dashboard: to its list of features, which `{...drift, step}` keeps. */
export function withSides<Drift extends { readonly features: object }>(drift: Drift, sides: DriftSides): Drift {
  Object.defineProperty(drift.features, SIDES, { value: sides });
  return drift;
}

/** `undefined` for a clone of a drift, such as one that has crossed a port. */
export const sidesOf = ({ features }: { readonly features: object }): DriftSides | undefined =>
  (features as { [SIDES]?: DriftSides })[SIDES];
