// A statistic reaches the page as a few panels of these types, so the page knows nothing of kinds of snapshot.
import type { Role } from '../../core/engine/index.js';
import type { Span } from '../series/points.js';

/** A value that each feature or class has. Its `role` says how it is drawn; with none, it is only listed. */
export interface Column {
  readonly heading: string;
  readonly role?: Role;
  /** Its heading is the user's own text. */
  readonly isName?: boolean;
  /** It is written in per cent. */
  readonly isShare?: boolean;
  /** A list draws it as a bar under the row's name. */
  readonly bar?: 'present' | 'reference';
  /** A list leaves it to its CSV file. */
  readonly isDetail?: boolean;
}

/** What is wrong with a feature, and since which step. */
export interface Fault {
  readonly kind:
    | 'non-finite'
    | 'was non-finite'
    | 'non-finite skipped'
    | 'drifted'
    | 'had drifted'
    | 'outside the edges'
    | 'constant'
    | 'empty'
    // Between two whole tables:
    | 'changed'
    | 'added'
    | 'removed';
  /** NaN for stored statistics, which have no steps. */
  readonly step: number;
  /** Of a drift: what had changed at its first alarm. */
  readonly cause?: string;
  /** Of a drift that has ended: its last alarm. */
  readonly lastStep?: number;
}

/** A value in its confidence interval. */
export interface Estimate {
  readonly label: string;
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly level: number;
  /** What it is drawn along. */
  readonly scale: Span;
  /** A value that it is set against, such as a difference of 0. */
  readonly baseline?: number;
}

/** A value with no interval. */
export type Fact = readonly [label: string, value: number | string];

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
  /** What it all comes to, in a sentence. */
  readonly verdict?: string;
  readonly estimates?: readonly Estimate[];
  readonly facts?: readonly Fact[];
  /** It shows the picture's feature, and so changes when another is chosen. */
  readonly isOfFeature?: boolean;
}

/** Headline values alone. */
export interface HeadlinePanel extends PanelBase {
  readonly type: 'headline';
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
  /** Whether what is left out was thinned evenly, and not with its spikes kept. */
  readonly isSpaced?: boolean;
  /** How the course of all features together is made. */
  readonly pooling?: string;
  /** A value that is marked by a line. */
  readonly baseline?: number;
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
  /** A few words under its name. */
  readonly remark?: string;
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
  /** Whether its rows are the features, which are sorted, and chosen for the other panels to show. */
  readonly isOfFeatures: boolean;
  /** The value of a bar that is as long as can be. */
  readonly longestBar?: number;
}

/** Weights in bins, and outside them. */
export interface Binned {
  readonly edges: Float64Array;
  readonly counts: Float64Array;
  readonly below: number;
  readonly above: number;
  /** Of the values that have no place on an axis. */
  readonly nan: number;
}

/** What `nan` stands for: NaN itself, what was skipped as it was not finite, or a table's missing cells. */
export type NanName = 'NaN' | 'non-finite' | 'missing';

/** The weights below the edges, in each bin, above them, and of NaN. */
export const slotsOf = ({ below, counts, above, nan }: Binned): number[] => [below, ...counts, above, nan];

/** A histogram, perhaps beside that of a reference. */
export interface BarsPanel extends PanelBase {
  readonly type: 'bars';
  readonly bins: Binned;
  /** What they are compared with, on the same edges. */
  readonly reference?: Binned;
  /** The values are whole numbers, so a bin from 2 to 3 holds only 2. */
  readonly isWhole?: boolean;
  /** What the reference and the present are called. */
  readonly sides?: readonly [reference: string, present: string];
  readonly nanName: NanName;
}

/** Distributions over time, on the same edges. */
export interface HeatPanel extends PanelBase {
  readonly type: 'heat';
  readonly steps: Float64Array;
  readonly edges: Float64Array;
  /** The slots of each step, as `slotsOf` gives them. */
  readonly counts: readonly Float64Array[];
  readonly nanName: NanName;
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
  /** How many features a row stands for. */
  readonly block: number;
  /** Correlations go from −1 to 1. Counts are shaded by their share of the row. */
  readonly scale: 'correlation' | 'count';
}

/** The curve of one class, and the number that sums it up. */
export interface Curve {
  readonly label: string;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly score: number;
}

/** ROC, precision and recall, or calibration curves. */
export interface CurvePanel extends PanelBase {
  readonly type: 'curve';
  readonly headings: readonly [x: string, y: string];
  readonly curves: readonly Curve[];
  /** What the `score` of a curve is. */
  readonly scoreName: string;
  /** Whether y holds from the x before it, as a precision does. A slope would promise what no threshold gives. */
  readonly isStepped: boolean;
  /** Whether y = x means something: chance, or perfect calibration. */
  readonly hasDiagonal: boolean;
  /** Whether it has every point. */
  readonly isWhole: boolean;
}

/** What one card of a statistic shows. */
export type Panel =
  HeadlinePanel | CoursePanel | ProfilePanel | ListPanel | BarsPanel | HeatPanel | MatrixPanel | CurvePanel;

/** What a user has chosen of a statistic. */
export interface Choice {
  /** The label of a feature or class, or '' for all together. */
  readonly feature?: string;
  readonly search?: string;
  /** A column's heading, after `-` for falling order. */
  readonly sort?: string;
  /** The place of the first row of a list. */
  readonly start?: number;
  /** The same two for the list whose rows are not the features, such as pairs or a column's categories. */
  readonly otherSearch?: string;
  readonly otherStart?: number;
  /** The steps of the course. */
  readonly span?: Span;
  /** The title of the one panel that is wanted, with nothing left out, as for a file. */
  readonly whole?: string;
}

/** A longer list is searched and paged. */
export const ROWS_PER_PAGE = 20;

/** The panels for one feature, or for all together. */
export interface FeaturePanels {
  /** The label of the feature; absent for all together. */
  readonly feature?: string;
  readonly index?: number;
  readonly panels: readonly Panel[];
}

/** What is drawn of a statistic. Outside a report, its size does not grow with the features or the steps. */
export interface Picture extends FeaturePanels {
  readonly kind: string;
  readonly noun: string;
  readonly features: number;
  /** Whether the features can be shown all together. */
  readonly canPool: boolean;
  /** It has no stream and no steps, as the statistics of a file have not. Its source's `stream` heads its section. */
  readonly isStored: boolean;
  /** In a report, which has no server to ask: the panels that are `isOfFeature`, for as many others as fit. */
  readonly others?: readonly FeaturePanels[];
}
