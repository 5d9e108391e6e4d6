// The inside of a model as a page gets it.
import type { Problem } from '../../training/finding.js';

/** What is drawn of each layer. */
export const MEASURES = ['gradients', 'updates', 'inactive'] as const;
export type Measure = (typeof MEASURES)[number];

/** One layer at each of the looks. A value is NaN where the layer has no such part, or where `isNonFinite` says why. */
export interface LayerCourse {
  readonly name: string;
  /** Their root mean square. */
  readonly gradients: Float64Array;
  /** The root mean square of a step's change, over that of the weights. */
  readonly updates: Float64Array;
  /** The share of outputs that are saturated if `isBounded`, and else that of the units which gave only 0. */
  readonly inactive: Float64Array;
  /** 1 where any of its values was NaN or infinite. */
  readonly isNonFinite: Float64Array;
  readonly isBounded: boolean;
}

/** A model over time, from its inputs to its outputs. */
export interface Looks {
  readonly steps: Float64Array;
  readonly layers: readonly LayerCourse[];
  /** Whether some of the watched steps are left out. */
  readonly isThinned: boolean;
}

/** Where a problem shows, if it does in one measure. */
export const MEASURE_OF: { readonly [Of in Problem]?: Measure } = {
  'dead-units': 'inactive',
  saturated: 'inactive',
  'vanishing-gradients': 'gradients',
  'exploding-gradients': 'gradients',
  'updates-too-large': 'updates',
  'updates-too-small': 'updates',
};
