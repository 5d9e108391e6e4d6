import { atStep, roughly, type Finding } from '../../training/finding.js';
import type { Curve, Level } from './curve.js';
import { lowestOf, meanOf, noiseOf } from './levels.js';
import type { RunLosses, Verdict } from './run-losses.js';

/** The validation loss has turned up for good, while the training loss went on down. */
export function findOverfitting({ training, heldOut }: RunLosses, verdict: Verdict): Finding | undefined {
  if (heldOut.length === 0) return undefined;
  const [{ metric, curve, isPart }] = heldOut;
  const best = turningPoint(curve, verdict);
  if (!best) return undefined;
  if (isPart && !heldOut.every((part) => turningPoint(part.curve, verdict))) return undefined;
  const falling = training.find((loss) => hasFallenSince(loss.curve, best.step));
  if (!falling) return undefined;
  return {
    problem: 'overfitting',
    step: best.step,
    metric,
    message:
      `${metric}: overfitting since ${atStep(best.step)}. It has risen from ${roughly(best.value)} to ` +
      `${roughly(curve.levels.at(-1)!.value)} while ${falling.metric} kept falling. ` +
      'Stop early and keep the best weights, or add dropout, weight decay or more data.',
  };
}

/** The lowest level, if the whole last fifth of the curve lies clearly above it. */
function turningPoint({ levels, opening }: Curve, verdict: Verdict): Level | undefined {
  const recent = Math.max(verdict === 'ended' ? 2 : 4, Math.ceil(levels.length / 5));
  if (levels.length < recent + 2) return undefined;
  const best = lowestOf(levels);
  const rise = lowestOf(levels.slice(-recent)).value - best.value;
  // A loss that has fallen to nearly 0 doubles at no cost, so the rise must also be a share of the fall.
  const least = Math.max(0.1 * Math.abs(best.value), 0.05 * (opening[0].value - best.value), 4 * noiseOf(levels));
  return rise > least ? best : undefined;
}

function hasFallenSince({ levels }: Curve, step: number): boolean {
  const since = levels.slice(Math.max(0, levels.filter((level) => level.step <= step).length - 1));
  const third = Math.ceil(since.length / 3);
  if (since.length < 2) return false;
  const before = meanOf(since.slice(0, third));
  const fall = before - meanOf(since.slice(-third));
  return fall > Math.max(0.02 * Math.abs(before), 2 * noiseOf(since) * Math.sqrt(2 / third));
}
