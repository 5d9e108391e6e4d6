export const PROBLEMS = [
  'diverged',
  'overfitting',
  'not-learning',
  'non-finite',
  'dead-units',
  'saturated',
  'vanishing-gradients',
  'exploding-gradients',
  'updates-too-large',
  'updates-too-small',
  'unscaled-inputs',
] as const;

/** What `diagnose` can find. The first three show in any log's curves, and the others in its `layers`. */
export type Problem = (typeof PROBLEMS)[number];

/** One problem of a training run, in one layer or one metric. */
export interface Finding {
  readonly problem: Problem;
  /** Where it began. The evidence for it may have come later. */
  readonly step: number;
  readonly layer?: string;
  readonly metric?: string;
  /** The evidence, and what to try. */
  readonly message: string;
}

/** A number of a message, to two or three digits. */
export function roughly(value: number): string {
  const size = Math.abs(value);
  if (size > 0 && (size < 1e-3 || size >= 1e6)) return value.toExponential(1).replace('e+', 'e');
  return Number.isFinite(value)
    ? Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 6 })
    : String(value);
}

export const atStep = (step: number): string => `step ${step.toLocaleString('en-US')}`;

export const percent = (share: number): string => `${Math.round(100 * share)} %`;

/** A finding in the curves as the cell of a table, such as `overfitting since step 4,200`. */
export const briefOf = ({ problem, step }: Finding): string => `${problem.replace('-', ' ')} since ${atStep(step)}`;
