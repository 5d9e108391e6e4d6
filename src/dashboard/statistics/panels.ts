// A statistic reaches the page as a few panels of these types, so the page knows nothing of kinds of snapshot.
import type { Role } from '../../core/engine/index.js';
import type { Span } from '../series/points.js';

/** A value that each feature or class has. Its `role` says how it is drawn; with none, it is only listed. */
export interface Column {
  readonly heading: string;
  readonly role?: Role;
}

/** What is wrong with a feature, and since which step. */
export interface Fault {
  readonly kind: 'non-finite' | 'was non-finite' | 'non-finite skipped' | 'drifted' | 'constant' | 'empty';
  readonly step: number;
}

/** Real rows of values along an axis: `values[column][row]`. */
export interface Rows {
  readonly x: Float64Array;
  readonly values: readonly Float64Array[];
}

interface PanelBase {
  /** Differs from that of the picture's other panels. */
  readonly title: string;
  readonly note?: string;
  readonly alert?: string;
}

/** The values of a feature over time. `label` is absent for all features together. */
export interface Course extends Rows {
  readonly label?: string;
  /** How many rows these stand for. */
  readonly total: number;
}

/** The values of a statistic over time. */
export interface CoursePanel extends PanelBase {
  readonly type: 'course';
  readonly columns: readonly Column[];
  /** All of its steps, of which the courses may cover only a part. */
  readonly span: Span;
  /** The chosen one, and where features are few the others too. */
  readonly courses: readonly Course[];
}

/** The latest values of many features along their index. Each row is the most extreme feature among its neighbours. */
export interface ProfilePanel extends PanelBase, Rows {
  readonly type: 'profile';
  readonly columns: readonly Column[];
  readonly labels: readonly string[];
  /** The row that departs most from the others. */
  readonly notable: number;
}

/** One feature, class or pair of a list. */
export interface ListRow {
  readonly label: string;
  readonly values: readonly (number | string)[];
  readonly fault?: Fault;
}

/** One page of a list. */
export interface ListPanel extends PanelBase {
  readonly type: 'list';
  /** What a row is. */
  readonly noun: string;
  readonly columns: readonly Column[];
  readonly rows: readonly ListRow[];
  /** The place of the first row among the `total` that match. */
  readonly start: number;
  readonly total: number;
  /** Whether a row can be chosen, for the other panels to show. */
  readonly isChoosable: boolean;
}

/** Weights in bins, and outside them. */
export interface Binned {
  readonly edges: Float64Array;
  readonly counts: Float64Array;
  readonly below: number;
  readonly above: number;
  readonly nan: number;
}

/** The weights below the edges, in each bin, and above them. */
export const slotsOf = ({ below, counts, above }: Binned): number[] => [below, ...counts, above];

/** A histogram, perhaps beside that of a reference. */
export interface BarsPanel extends PanelBase {
  readonly type: 'bars';
  readonly bins: Binned;
  /** What they are compared with, on the same edges. */
  readonly reference?: Binned;
}

/** Distributions over time, on the same edges. */
export interface HeatPanel extends PanelBase {
  readonly type: 'heat';
  readonly steps: Float64Array;
  readonly edges: Float64Array;
  /** For each step: the weight below the edges, in each bin, and above them. */
  readonly counts: readonly Float64Array[];
  /** How many steps these stand for. */
  readonly total: number;
}

/** A correlation or confusion matrix. */
export interface MatrixPanel extends PanelBase {
  readonly type: 'matrix';
  /** What the rows, the columns and the values are. */
  readonly headings: readonly [row: string, column: string, value: string];
  readonly labels: readonly string[];
  readonly cells: Float64Array;
  /** Correlations go from −1 to 1. Counts are shaded by their share of the row. */
  readonly scale: 'correlation' | 'count';
}

/** ROC, precision and recall, or calibration curves. */
export interface CurvePanel extends PanelBase {
  readonly type: 'curve';
  readonly headings: readonly [x: string, y: string];
  readonly curves: readonly { readonly label: string; readonly x: Float64Array; readonly y: Float64Array }[];
  /** Whether y = x means something: chance, or perfect calibration. */
  readonly hasDiagonal: boolean;
  /** Whether it has every point. */
  readonly isWhole: boolean;
}

/** What one card of a statistic shows. */
export type Panel = CoursePanel | ProfilePanel | ListPanel | BarsPanel | HeatPanel | MatrixPanel | CurvePanel;

/** What a user has chosen of a statistic. */
export interface Choice {
  /** The label of a feature or class, or '' for all together. */
  readonly feature?: string;
  readonly search?: string;
  /** A column's heading, after `-` for falling order. */
  readonly sort?: string;
  /** The place of the first row of a list. */
  readonly start?: number;
  /** The steps of the course. */
  readonly span?: Span;
  /** The title of the one panel that is wanted, with nothing left out, as for a file. */
  readonly whole?: string;
}

/** A longer list is searched and paged. */
export const ROWS_PER_PAGE = 20;

/** What is drawn of a statistic. Its size does not grow with the features or the steps. */
export interface Picture {
  readonly kind: string;
  readonly noun: string;
  readonly features: number;
  /** The label of the feature that is shown; absent for all together. */
  readonly feature?: string;
  /** Whether the features can be shown all together. */
  readonly canPool: boolean;
  readonly panels: readonly Panel[];
}
