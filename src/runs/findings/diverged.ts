import { atStep, roughly, type Finding } from '../../training/finding.js';
import { lowestOf, meanOf, noiseOf } from './levels.js';
import type { NamedCurve, RunLosses, Verdict } from './run-losses.js';

export const DIVERGENCE_ADVICE = 'Lower the learning rate, or clip the gradients.';

const diverged = (metric: string, step: number, evidence: string): Finding => ({
  problem: 'diverged',
  step,
  metric,
  message: `${metric}: ${evidence}. ${DIVERGENCE_ADVICE}`,
});

/** The earliest loss that has stayed non-finite or far up to the end of its curve. One that recovered has not diverged. */
export function findDivergence(losses: RunLosses, verdict: Verdict, isOverfitting: boolean): Finding | undefined {
  const { training, heldOut, hasReward } = losses;

  function ofTraining(loss: NamedCurve): Finding | undefined {
    const growth = hasReward ? undefined : (blownUp(loss, verdict, training) ?? relapsed(loss));
    return growth ?? nonFinite(loss, verdict, heldOut);
  }

  function ofHeldOut(loss: NamedCurve): Finding | undefined {
    // Early validation losses come back, from far off under batch normalization, or from the NaN of skipped steps.
    const mayGrow = hasReward || isOverfitting || verdict !== 'ended';
    const mayBeGap = verdict !== 'ended' && loss.curve.count < 2 && (verdict === 'final' || training.length > 0);
    const growth = mayGrow ? undefined : blownUp(loss, verdict, heldOut);
    return growth ?? (mayBeGap ? undefined : nonFinite(loss, verdict, training));
  }

  const dated = [...training, ...heldOut].flatMap((loss) => {
    const { metric, curve, role } = loss;
    const finding = role === 'training' ? ofTraining(loss) : ofHeldOut(loss);
    // PyTorch's `add_hparams` logs a final result at step 0, which does not say when the run went wrong.
    const isUndated = finding?.step === 0 && curve.count === 0 && curve.nonFinite?.length === 1;
    return finding ? [{ metric, finding, order: isUndated ? Number.MAX_VALUE : finding.step }] : [];
  });
  // The name settles a tie, as writers keep their metrics in different orders.
  return dated.sort((a, b) => a.order - b.order || (a.metric < b.metric ? -1 : 1))[0]?.finding;
}

function nonFinite(
  { metric, curve }: NamedCurve,
  verdict: Verdict,
  otherSide: readonly NamedCurve[],
): Finding | undefined {
  if (!curve.nonFinite) return undefined;
  const { step, first, length } = curve.nonFinite;
  // A gap may be longer than the only one so far. And mixed precision skips a step now and then, and goes on.
  const longestGap = verdict === 'final' ? 2 * curve.longestGap + 1 : (curve.count < 2 ? 2 : 1) * curve.longestGap;
  if (length <= longestGap) return undefined;
  const isYetToBeMeasured = curve.count === 0 && otherSide.some((other) => other.curve.lastFiniteStep >= step);
  if (isYetToBeMeasured && Number.isNaN(first)) return undefined;
  return diverged(metric, step, `it has been ${first} since ${atStep(step)}`);
}

function blownUp(
  { metric, curve, isPart }: NamedCurve,
  verdict: Verdict,
  side: readonly NamedCurve[],
): Finding | undefined {
  if (!curve.blownUp) return undefined;
  const { step, peak, far, near } = curve.blownUp;
  const isLasting = verdict === 'final' ? far >= 3 && near === 0 : far + near >= 2 || peak > 5 * curve.ceiling;
  // A small part may grow by design, as a KL term does in its warm-up, until it would blow up their sum.
  const isOutweighed = isPart && side.some((other) => other.curve.ceiling < Infinity && peak <= other.curve.ceiling);
  if (!isLasting || isOutweighed) return undefined;
  const evidence = `it has blown up since ${atStep(step)}, from ${roughly(curve.opening[0].value)} at the start to ${roughly(peak)}`;
  return diverged(metric, step, evidence);
}

/** It had fallen by a third or more, and has given half of that back for the last fifth of the run. */
function relapsed({ metric, curve, isPart }: NamedCurve): Finding | undefined {
  const { levels, opening } = curve;
  if (isPart || curve.count < 10) return undefined;
  const start = meanOf(opening.slice(0, 2));
  const lowest = lowestOf(levels);
  const fall = start - lowest.value;
  if (fall < Math.abs(start) / 3 || fall <= 10 * noiseOf(levels)) return undefined;

  let first = levels.length;
  while (levels[first - 1].value > lowest.value + fall / 2) first--;
  const since = levels.slice(first);
  if (since.length < Math.max(5, levels.length / 5)) return undefined;
  const { step } = since[0];
  const evidence = `it fell to ${roughly(lowest.value)}, but has been back up at ${roughly(meanOf(since))} since ${atStep(step)}`;
  return diverged(metric, step, evidence);
}
