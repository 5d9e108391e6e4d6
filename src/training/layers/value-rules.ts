// Problems that show in the values which pass through the model.
import type { Moments } from '../../statistics/index.js';
import { atStep, percent, roughly, type Finding } from '../finding.js';
import {
  finding,
  hasLearned,
  Persistence,
  sizesOf,
  valuesOf,
  type LayerRule,
  type Look,
  type NamedLayer,
} from './look.js';

/** Standardized features have a size of 1, and pixels from 0 to 255 one of about 100. */
const LARGEST_INPUT = 50;
const SMALLEST_INPUT = 1e-3;

/** Judged at a layer's first look: later, some batch is bound to hold an outlier. */
export function unscaledInputs(): LayerRule {
  const judged = new Set<string>();
  return ({ step, layers }) =>
    layers.flatMap(({ name, inputs, weights, gradients, updates }) => {
      // A frozen layer was trained on some scale, and wants that one.
      const isFrozen = weights && !gradients && !updates && layers.some((layer) => layer.gradients);
      if (!inputs || isFrozen || judged.has(name)) return [];
      judged.add(name);
      const sizes = sizesOf(inputs);
      const size = sizes.reduce((a, b) => Math.max(a, b));
      if (!(size > LARGEST_INPUT || (size > 0 && size < SMALLEST_INPUT)) || size === Infinity) return [];
      const feature = sizes.indexOf(size);
      const label = inputs.featureNames ? JSON.stringify(inputs.featureNames[feature]) : `feature ${feature}`;
      const [min, max] = [inputs.min, inputs.max].map((bound) => roughly(valuesOf(bound)[feature]));
      const evidence = `its inputs are far from the scale of 1: the largest, ${label}, runs from ${min} to ${max}.`;
      return [finding('unscaled-inputs', step, name, `${evidence} Standardize them.`)];
    });
}

const isFinite = (stats: Moments | undefined): boolean => !stats?.count || valuesOf(stats.mean).every(Number.isFinite);

/** A loss that has grown by this factor ends in an overflow, with no missing value or logarithm to blame. */
const BLOWN_UP = 1e6;

/** Where NaN or Infinity comes from: the first such layer on the way forward, or else on the way back. */
export function nonFinite({ step, layers, firstLoss, highestLoss }: Look): Finding[] {
  const overflow =
    firstLoss > 0 && highestLoss > BLOWN_UP * firstLoss
      ? `They overflowed after the loss grew to ${roughly(highestLoss)}. Standardize inputs and targets, or lower the learning rate.`
      : undefined;
  const found = ({ name }: NamedLayer, what: string, advice: string): Finding[] => [
    finding('non-finite', step, name, `${what} NaN or infinite at ${atStep(step)}. ${advice}`),
  ];
  for (const layer of layers) {
    if (!isFinite(layer.inputs))
      return found(layer, 'its inputs are', 'Fill in or drop the missing values of the data.');
    if (!isFinite(layer.weights)) {
      return found(
        layer,
        'its weights are the first that are',
        overflow ?? 'Lower the learning rate, or look for a root or a logarithm of 0 after it.',
      );
    }
    if (!isFinite(layer.activations)) {
      return found(
        layer,
        'its outputs are the first that are',
        overflow ?? 'Keep any root, logarithm or division in it away from 0 and below, or lower the learning rate.',
      );
    }
  }
  const last = [...layers].reverse().find(({ gradients, updates }) => !isFinite(gradients) || !isFinite(updates));
  if (!last) return [];
  return found(
    last,
    'all outputs are finite, but its gradients or updates are',
    overflow ?? 'Check the targets for missing values, and the loss for a root or a logarithm of 0 or less.',
  );
}

/** How long each unit of a layer has given only 0. */
interface Silence {
  readonly since: number;
  readonly looks: number;
  readonly samples: number;
}

/** A sparse unit is told from a dead one only by many samples, and one that starts at 0 by a second look. */
const isDead = (unit: Silence | undefined): unit is Silence =>
  unit !== undefined && unit.looks >= 2 && unit.samples >= 64;

export function deadUnits(): LayerRule {
  const silences = new Map<string, (Silence | undefined)[]>();
  let firstStep: number | undefined;
  return (look) => {
    const { step, layers } = look;
    firstStep ??= step;
    const findings: Finding[] = [];
    for (const { name, activations, saturation } of layers) {
      if (!activations || saturation) continue;
      const before = silences.get(name) ?? [];
      const units = sizesOf(activations).map((size, unit) => {
        const { since = step, looks = 0, samples = 0 } = before[unit] ?? {};
        return size === 0 ? { since, looks: looks + 1, samples: samples + activations.count } : undefined;
      });
      silences.set(name, units);

      const dead = units.filter(isDead);
      const share = dead.length / units.length;
      const since = dead.reduce((latest, unit) => Math.max(latest, unit.since), -Infinity);
      // A softmax that is sure of itself gives 0 for every other class, and a sparse layer starts with few units firing.
      const isOutput = layers.length > 1 && name === layers.at(-1)!.name;
      const died = dead.filter((unit) => unit.since !== firstStep);
      const hasDoneHarm = died.length >= units.length / 3 && !hasLearned(look);
      if (!(share >= (isOutput ? 1 : hasDoneHarm ? 0.75 : 0.9))) continue;
      const advice = 'Lower the learning rate, check its initializers, or use leaky ReLU.';
      findings.push(
        finding(
          'dead-units',
          since,
          name,
          `${percent(share)} of its units have given only 0 since ${atStep(since)}. ${advice}`,
        ),
      );
    }
    // Later layers have little left to work with.
    return findings.slice(0, 1);
  };
}

/** Units that saturate as the loss falls have made up their minds, and so has an output. */
export function saturated(): LayerRule {
  const streaks = new Map<string, Persistence>();
  let firstStep: number | undefined;
  return (look) => {
    const { step, layers } = look;
    firstStep ??= step;
    const hidden = layers.length > 1 ? layers.slice(0, -1) : layers;
    const findings = hidden.flatMap(({ name, saturation }) => {
      if (!saturation) return [];
      const streak = streaks.get(name) ?? new Persistence();
      streaks.set(name, streak);
      const looks = streak.add(step, saturation.mean >= 0.6);
      if (streak.since === firstStep ? looks < 2 : looks < 3 || hasLearned(look)) return [];
      const message =
        `${percent(saturation.mean)} of its outputs lie at the flat ends of its activation, where no gradient passes, ` +
        `since ${atStep(streak.since)}. Start it with smaller weights, put a normalization before the activation, or lower the learning rate.`;
      return [finding('saturated', streak.since, name, message)];
    });
    return findings.slice(0, 1);
  };
}
