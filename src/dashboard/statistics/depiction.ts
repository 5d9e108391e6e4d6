import type { Binned, Column, Fault, Panel } from './panels.js';
import type { Mass } from './masses.js';

/** What the panels of a kind's own are made for. */
export interface Focus {
  /** `undefined` for all together. */
  readonly feature: number | undefined;
  readonly search: string;
  readonly start: number;
  /** Leave nothing out. */
  readonly isWhole: boolean;
  labelOf(feature: number): string;
}

/** The values of a feature, or of all together: in the user's own bins, or else as masses that need binning. */
export type Density = Binned | readonly Mass[];

/** A snapshot in the terms that the dashboard has for every kind. It is made for each input, so the rest is lazy. */
export interface Depiction {
  readonly kind: string;
  /** What its figures are, such as "Quantiles". */
  readonly subject: string;
  readonly noun: 'feature' | 'class' | 'output';
  readonly features: number;
  readonly names?: readonly string[];
  readonly columns: readonly Column[];
  /** `figures[column][feature]` */
  readonly figures: readonly Float64Array[];
  /** The figures of all features together, and how they were pooled. */
  readonly pooled?: { readonly figures: readonly number[]; readonly how: string };
  /** Named features are otherwise taken to have units of their own, and are pooled only on request. */
  readonly hasOneUnit?: boolean;
  /** The heading by which the list falls, unless another is chosen. */
  readonly rankedBy?: string;
  /** Each feature's weight and the non-finite values left out, from which a feature that had them is told. */
  readonly counts?: Float64Array;
  readonly skipped?: number;
  faultOf?(feature: number): Fault['kind'] | undefined;
  /** Figures of the whole, which are charted and compared as metrics are. */
  readonly headline?: Readonly<Record<string, number>>;
  /** The values themselves, and about how many numbers keeping them takes. */
  readonly values?: { readonly size: number; densityOf(feature: number | undefined): Density };
  /** Whether `panels` go before those that every kind has. */
  readonly leadsWithOwn?: boolean;
  panels?(focus: Focus): Panel[];
}
