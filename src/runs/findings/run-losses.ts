import { defaultMetric, isHeldOut, isLearningRate, isLoss, isPart, isReward } from '../metric-names.js';
import { Curve } from './curve.js';

export interface NamedCurve {
  readonly metric: string;
  readonly phase?: string;
  readonly curve: Curve;
}

/**
 * How sure a verdict must be. One on a run that has `'ended'` takes the curves as they are. One on a `'running'` run
 * leaves it time to start learning. A `'final'` one is on a running run and cannot be taken back, so it waits longest.
 */
export type Verdict = 'ended' | 'running' | 'final';

/** A run's curves by what they measure. Where a side has a total, its parts are left out: they may rise as it falls. */
export interface RunLosses {
  /** The one that users go by comes first. */
  readonly training: readonly NamedCurve[];
  readonly heldOut: readonly NamedCurve[];
  readonly learningRates: readonly NamedCurve[];
  /** In reinforcement learning the data changes with the policy, so a loss that grows or stays means nothing. */
  readonly hasReward: boolean;
}

/** A new curve, if any rule reads a metric of this name. */
export const curveFor = (metric: string): Curve | undefined =>
  isLoss(metric) || isLearningRate(metric) || isReward(metric) ? new Curve() : undefined;

const isOfHeldOutData = ({ metric, phase = '' }: NamedCurve): boolean => isHeldOut(metric) || isHeldOut(phase);

function totalsOf(losses: readonly NamedCurve[]): NamedCurve[] {
  const totals = losses.filter(({ metric }) => !isPart(metric));
  const judged = totals.length > 0 ? totals : losses;
  const main = defaultMetric(judged.map(({ metric }) => metric));
  return [...judged].sort((a, b) => Number(b.metric === main) - Number(a.metric === main));
}

export function sortCurves(curves: readonly NamedCurve[]): RunLosses {
  const losses = curves.filter(({ metric }) => isLoss(metric));
  return {
    training: totalsOf(losses.filter((loss) => !isOfHeldOutData(loss))),
    heldOut: totalsOf(losses.filter(isOfHeldOutData)),
    learningRates: curves.filter(({ metric }) => isLearningRate(metric)),
    hasReward: curves.some(({ metric }) => isReward(metric)),
  };
}
