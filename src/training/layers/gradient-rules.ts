// Gradients have the unit of the loss, so each rule compares them with others of the same run.
import { atStep, roughly, type Finding } from '../finding.js';
import {
  finding,
  hasLearned,
  hasRisen,
  highest,
  normOf,
  Persistence,
  sizeOf,
  updateRatioOf,
  type LayerRule,
  type Look,
  type NamedLayer,
} from './look.js';

const INITIALIZER = 'an initializer such as heNormal';

/**
 * How much the loss moves when a layer's weights are shaken by a share of their size. Unlike the bare gradient, it is
 * about the same in all the layers of a sound network, whatever their widths and scales.
 */
function influenceOf({ gradients, weights }: NamedLayer, { trained }: Look): number {
  return normOf([gradients]) * (trained.every((layer) => layer.weights) ? sizeOf(weights) : 1);
}

const withGradients = ({ trained }: Look): NamedLayer[] => trained.filter(({ gradients }) => gradients);

export function vanishingGradients(): LayerRule {
  const [absent, faint] = [new Persistence(), new Persistence()];
  return (look) => {
    const layers = withGradients(look);
    const strongest = highest(layers, (layer) => influenceOf(layer, look));
    if (!strongest) return [];
    const isAbsent = normOf(layers.map(({ gradients }) => gradients)) === 0 && !hasLearned(look);
    if (absent.add(look.step, isAbsent) >= 3) {
      const message =
        `every gradient has been exactly 0 since ${atStep(absent.since)}, so the loss is flat at its outputs. ` +
        'Check that the last activation suits the loss.';
      return [finding('vanishing-gradients', absent.since, layers.at(-1)!.name, message)];
    }

    const [first] = layers;
    const share = influenceOf(first, look) / influenceOf(strongest, look);
    // Adam makes full steps of small gradients, down to its epsilon.
    const isFaint = share < 1e-5 || (share < 3e-3 && !(updateRatioOf(first) > 1e-4));
    // Exactly 0 is the work of a dead layer further on, or of one that starts at 0.
    if (faint.add(look.step, isFaint && share > 0) < (share < 1e-5 ? 2 : 3)) return [];
    const message =
      `its gradients are ${roughly(share)} times those of ${strongest.name}, and it has hardly learned since ` +
      `${atStep(faint.since)}. Use ReLU with ${INITIALIZER}, normalization, skip connections or fewer layers.`;
    return [finding('vanishing-gradients', faint.since, first.name, message)];
  };
}

/** Gradients that grow from layer to layer, as those of too large initial weights do. */
export function explodingInDepth(): LayerRule {
  const steep = new Persistence();
  let isFirstLook = true;
  const exploding = (step: number, { name }: NamedLayer, evidence: string): Finding[] => [
    finding(
      'exploding-gradients',
      step,
      name,
      `${evidence}. Use ${INITIALIZER} or normalization, or clip the gradients.`,
    ),
  ];

  return (look) => {
    const layers = withGradients(look);
    // Only at the start: later, large outputs may be what the targets ask for.
    const amplifier = isFirstLook ? amplifierOf(look) : undefined;
    isFirstLook = false;
    if (amplifier) {
      const [outputs, gradients] = [amplifier.activations, amplifier.gradients].map((stats) => roughly(sizeOf(stats)));
      return exploding(
        look.step,
        amplifier,
        `values grow on their way to it, to a size of ${outputs}, and its gradients to ${gradients}`,
      );
    }
    if (layers.length < 2) return [];
    const [first] = layers;
    const last = highest(layers.slice(-Math.ceil(layers.length / 3)), (layer) => influenceOf(layer, look)) ?? first;
    const growth = influenceOf(first, look) / influenceOf(last, look);
    if (steep.add(look.step, growth > 30 && growth < Infinity) < 2) return [];
    return exploding(
      steep.since,
      first,
      `gradients grow ${roughly(growth)} times on their way back to it from ${last.name}`,
    );
  };
}

/** The first hidden layer that is trained and whose outputs are far larger than both 1 and the model's first values. */
function amplifierOf({ layers }: Look): NamedLayer | undefined {
  const start = Math.max(1, sizeOf(layers[0]?.inputs ?? layers[0]?.activations));
  return layers.slice(0, -1).find(({ gradients, activations }) => gradients && sizeOf(activations) > 25 * start);
}

/** Gradients that grow from step to step, along with the loss. */
export function explodingInTime(): LayerRule {
  let first: { step: number; norm: number } | undefined;
  return (look) => {
    const layers = withGradients(look);
    const norm = normOf(layers.map(({ gradients }) => gradients));
    if (norm > 0) first ??= { step: look.step, norm };
    const worst = highest(layers, ({ gradients }) => normOf([gradients]));
    if (!first || !worst || !(norm > 100 * first.norm && norm < Infinity) || !hasRisen(look.loss, look, 10)) return [];
    const message =
      `the gradients at ${atStep(look.step)} are ${roughly(norm / first.norm)} times those of ${atStep(first.step)}, ` +
      'and largest in this layer. Lower the learning rate, or clip the gradients.';
    return [finding('exploding-gradients', look.step, worst.name, message)];
  };
}
