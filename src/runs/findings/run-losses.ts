import { defaultMetric, isHeldOut, isLearningRate, isLoss, isPart, isReward } from '../metric-names.js';
import { Curve } from './curve.js';

/** A curve with what its name says of it, which is read once. */
export interface NamedCurve {
  readonly metric: string;
  readonly curve: Curve;
  readonly role: 'training' | 'held out' | 'learning rate' | 'reward';
  readonly isPart: boolean;
}

/**
 * How sure a verdict must be. One on a run that has `'ended'` takes the curves as they are. One on a `'running'` run
 * leaves it time to start learning. A `'final'` one is on a running run and cannot be taken back, so it waits longest.
 */
export type Verdict = 'ended' | 'running' | 'final';

/** A run's curves by what they measure. Where a side has a total, its parts are left out: they may rise as it falls. */
export interface RunLosses {
  /** The total that users go by comes first. */
  readonly training: readonly NamedCurve[];
  readonly heldOut: readonly NamedCurve[];
  readonly learningRates: readonly NamedCurve[];
  /** In reinforcement learning the data changes with the policy, so a loss that grows or stays means nothing. */
  readonly hasReward: boolean;
}

/** A new curve, if any rule reads a metric of this name. */
export const curveFor = (metric: string): Curve | undefined =>
  isLoss(metric) || isLearningRate(metric) || isReward(metric) ? new Curve() : undefined;

/** For a curve that `curveFor` made. */
export function nameCurve(curve: Curve, metric: string, phase = ''): NamedCurve {
  const side = isHeldOut(metric) || isHeldOut(phase) ? 'held out' : 'training';
  const role = isLoss(metric) ? side : isReward(metric) ? 'reward' : 'learning rate';
  return { metric, curve, role, isPart: isPart(metric) };
}

function totalsOf(losses: readonly NamedCurve[]): readonly NamedCurve[] {
  const totals = losses.filter((loss) => !loss.isPart);
  if (totals.length === 0) return losses;
  const main = defaultMetric(totals.map(({ metric }) => metric));
  return totals.sort((a, b) => Number(b.metric === main) - Number(a.metric === main));
}

/** The training loss that users go by, among the metrics of one entry. */
export function leadingLossOf(metrics: readonly string[], phase = ''): string | undefined {
  const named = metrics.filter(isLoss).map((metric) => nameCurve(new Curve(), metric, phase));
  return sortCurves(named).training[0]?.metric;
}

export function sortCurves(curves: readonly NamedCurve[]): RunLosses {
  const inRole = (wanted: NamedCurve['role']): NamedCurve[] => curves.filter(({ role }) => role === wanted);
  return {
    training: totalsOf(inRole('training')),
    heldOut: totalsOf(inRole('held out')),
    learningRates: inRole('learning rate'),
    hasReward: inRole('reward').length > 0,
  };
}
