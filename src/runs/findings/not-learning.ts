import { roughly, type Finding } from '../../training/finding.js';
import type { Curve } from './curve.js';
import { meanOf, noiseOf } from './levels.js';
import type { NamedCurve, RunLosses, Verdict } from './run-losses.js';

/** What it takes to say that a loss is flat. Shares are of its last level. */
interface Flatness {
  /** The third of the curve, counted from 0, that is compared with the last. */
  readonly third: 0 | 1;
  /** The fall since then that the noise must rule out. */
  readonly mostFall: number;
  /** What it may have gained at the very start. */
  readonly mostEarlyFall: number;
  readonly leastValues: number;
}

const FLATNESSES: readonly Flatness[] = [
  { third: 0, mostFall: 0.1, mostEarlyFall: 0.1, leastValues: 10 },
  // It learned the mean of its targets and then stood still. Fine-tuning gains as little, but goes on gaining.
  { third: 1, mostFall: 0.02, mostEarlyFall: 0.3, leastValues: 200 },
];

/** No loss has fallen, and a training loss is steady enough that a fall would show. */
export function findNoLearning(losses: RunLosses, verdict: Verdict): Finding | undefined {
  const { training, learningRates, hasReward } = losses;
  if (hasReward || !training.some(({ curve }) => isLongEnough(curve, verdict))) return undefined;
  if (learningRates.some(({ curve }) => isWarmingUp(curve))) return undefined;
  const flat = FLATNESSES.map((flatness) => flatLossOf(losses, flatness)).find(Boolean);
  if (!flat) return undefined;

  const { metric, curve } = flat;
  return {
    problem: 'not-learning',
    step: Math.min(...training.map((loss) => loss.curve.opening[0]?.step ?? Infinity)),
    metric,
    message:
      `${metric}: it is not falling. It began at ${roughly(curve.opening[0].value)}, and stays at about ` +
      `${roughly(trendOf(curve, 0).end)}. Check that the targets belong to their inputs and that the last activation ` +
      'suits the loss; then try a learning rate ten times higher or lower.',
  };
}

function flatLossOf({ training, heldOut }: RunLosses, flatness: Flatness): NamedCurve | undefined {
  if (!training.some(({ curve }) => curve.count >= flatness.leastValues)) return undefined;
  if ([...training, ...heldOut].some(({ curve }) => hasFallen(curve, flatness))) return undefined;
  return training.find(({ curve }) => {
    const { fall, error, end } = trendOf(curve, flatness.third);
    return curve.count >= 10 && fall + 2 * error < flatness.mostFall * Math.abs(end);
  });
}

/** A run that is still going may be on the plateau that many start with. */
function isLongEnough({ levels, count, lastFiniteStep }: Curve, verdict: Verdict): boolean {
  if (count < 10) return false;
  const steps = lastFiniteStep - levels[0].step;
  // A log that begins late is the rest of a resumed run, which did its learning before.
  if (levels[0].step > steps) return false;
  return verdict === 'ended' || count >= 500 || (count >= 30 && steps >= 1000);
}

/** The mean of the last third, and its fall from an earlier third with that fall's standard error. */
function trendOf({ levels }: Curve, third: 0 | 1): { end: number; fall: number; error: number } {
  const length = Math.max(1, Math.floor(levels.length / 3));
  const end = meanOf(levels.slice(-length));
  const earlier = third === 0 ? levels.slice(0, length) : levels.slice(-2 * length, -length);
  return { end, fall: meanOf(earlier) - end, error: noiseOf(levels) * Math.sqrt(2 / length) };
}

function hasFallen(curve: Curve, { third, mostEarlyFall }: Flatness): boolean {
  const { levels, opening, stride } = curve;
  if (levels.length < 2) return false;
  const { end, fall, error } = trendOf(curve, third);
  if (fall > Math.max(0.01 * Math.abs(end), 2 * error)) return true;

  const noiseOfOne = noiseOf(levels) * Math.sqrt(stride);
  const isHigher = (mean: number, values: number): boolean =>
    mean - end > Math.max(mostEarlyFall * Math.abs(end), (3 * noiseOfOne) / Math.sqrt(values));
  return [1, 2, 4, 8].some(
    (length) =>
      isHigher(meanOf(opening.slice(0, length)), length) || isHigher(meanOf(levels.slice(0, length)), length * stride),
  );
}

const isWarmingUp = ({ levels }: Curve): boolean => levels.length > 1 && levels.at(-1)!.value > levels.at(-2)!.value;
