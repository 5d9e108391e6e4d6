// A step is measured as a share of the weights, which has no unit. Sound ones are about 1e-4 to 1e-1.
import { atStep, roughly, type Finding } from '../finding.js';
import {
  finding,
  hasLearned,
  hasRisen,
  highest,
  normOf,
  Persistence,
  updateRatioOf,
  type LayerRule,
  type Look,
} from './look.js';

/** Over the whole model, as one layer may well start near 0. */
function modelRatioOf({ trained }: Look): number {
  return normOf(trained.map(({ updates }) => updates)) / normOf(trained.map(({ weights }) => weights));
}

function tooLarge(look: Look, step: number): Finding[] {
  const worst = highest(look.trained, updateRatioOf);
  if (!worst) return [];
  const message =
    `${atStep(look.step)} changed its weights by ${roughly(updateRatioOf(worst))} times their size, and the loss has ` +
    'suffered for it. Lower the learning rate, ten times or more.';
  return [finding('updates-too-large', step, worst.name, message)];
}

/** One step larger than the weights that threw the loss up, or large steps that go on and lead nowhere. */
export function updatesTooLarge(): LayerRule {
  const large = new Persistence();
  let leap: Look | undefined;
  return (look) => {
    const before = leap;
    const ratio = modelRatioOf(look);
    leap = ratio > 1 && ratio < Infinity ? look : undefined;
    const isLasting = large.add(look.step, ratio > 0.25 && ratio < Infinity) >= 3;
    // Weights that were overwritten several times over stay too large, even where the loss comes back.
    const hasHarmed = before && hasRisen(modelRatioOf(before) > 3 ? look.peakLoss : look.loss, look, 2);
    if (hasHarmed) return tooLarge(before, before.step);
    return isLasting && !hasLearned(look) ? tooLarge(look, large.since) : [];
  };
}

const SMALLEST_RATIO = 1e-4;
const LEAST_STEPS = 100;

/** No layer has moved since the start. Small steps later on are convergence, and growing ones a warm-up. */
export function updatesTooSmall(): LayerRule {
  const [ratios, losses]: number[][] = [[], []];
  let firstStep: number | undefined;
  let isSettled = false;
  return (look) => {
    const fastest = highest(look.trained, updateRatioOf);
    if (isSettled || !fastest) return [];
    firstStep ??= look.step;
    ratios.push(updateRatioOf(fastest));
    losses.push(look.loss);
    isSettled = updateRatioOf(fastest) > SMALLEST_RATIO;
    if (isSettled || ratios.length < 4 || Math.max(look.step - firstStep, ratios.length) < LEAST_STEPS) return [];

    isSettled = true;
    const [early, late] = halvesOf(ratios);
    const [earlyLoss, lateLoss] = halvesOf(losses);
    if (late > 2 * early || lateLoss < earlyLoss - Math.abs(earlyLoss) / 5) return [];
    const message =
      `a step changes its weights by ${roughly(late)} of their size, and those of no other layer by more, since ` +
      `${atStep(firstStep)}. Raise the learning rate, until that is about 0.001.`;
    return [finding('updates-too-small', firstStep, fastest.name, message)];
  };
}

/** The means of the earlier and the later half. The first step is left out, as momentum has yet to build up. */
function halvesOf([, ...values]: readonly number[]): number[] {
  const half = values.length >> 1;
  return [values.slice(0, half), values.slice(-half)].map((part) => part.reduce((a, b) => a + b) / half);
}
