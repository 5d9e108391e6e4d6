// What the rules over layers are given, and the sizes that they compare.
import { toNdarray } from '../../core/tensor/index.js';
import type { Moments } from '../../statistics/index.js';
import type { Finding, Problem } from '../finding.js';
import type { LayerStats } from './types.js';

export interface NamedLayer extends LayerStats {
  readonly name: string;
}

/** The model at one step, from its inputs to its outputs. */
export interface Look {
  readonly step: number;
  readonly layers: readonly NamedLayer[];
  /** Those that have gradients or updates. */
  readonly trained: readonly NamedLayer[];
  /** The training loss at the first step, and its mean and peak since the look before; NaN if none is logged. */
  readonly firstLoss: number;
  readonly loss: number;
  readonly peakLoss: number;
  /** The highest finite one of the whole run. */
  readonly highestLoss: number;
}

/** It is shown every look of one run, and says what it sees at each. */
export type LayerRule = (look: Look) => Finding[];

export const finding = (problem: Problem, step: number, layer: string, message: string): Finding => ({
  problem,
  step,
  layer,
  message: `${layer}: ${message}`,
});

/** Whether the loss has come down by a fifth. */
export const hasLearned = ({ firstLoss, loss }: Look): boolean => loss < firstLoss - Math.abs(firstLoss) / 5;

/** Whether a loss is no longer below this multiple of the first. With no loss, the layers' word is taken. */
export const hasRisen = (loss: number, { firstLoss }: Look, factor: number): boolean =>
  !(loss < firstLoss + (factor - 1) * Math.abs(firstLoss));

export const valuesOf = (statistic: Moments['mean']): number[] => Array.from(toNdarray(statistic).data);

/** The root mean square of each feature. */
export function sizesOf({ mean, std }: Moments): number[] {
  const stds = valuesOf(std);
  return valuesOf(mean).map((value, feature) => Math.hypot(value, stds[feature]));
}

/** The root mean square of all the values; NaN if there are none. */
export function sizeOf(stats: Moments | undefined): number {
  if (!stats) return NaN;
  const sizes = sizesOf(stats);
  return Math.sqrt(sizes.reduce((sum, size) => sum + size ** 2, 0) / sizes.length);
}

/** The Euclidean norm of the values of several layers together. */
export const normOf = (parts: readonly (Moments<number> | undefined)[]): number =>
  Math.sqrt(parts.reduce((sum, stats) => sum + (stats ? stats.count * sizeOf(stats) ** 2 : 0), 0));

/** A step's size as a share of the weights. */
export const updateRatioOf = ({ updates, weights }: LayerStats): number => sizeOf(updates) / sizeOf(weights);

/** The layer with the highest finite `measure`. */
export function highest(layers: readonly NamedLayer[], measure: (layer: NamedLayer) => number): NamedLayer | undefined {
  return layers.filter((layer) => Number.isFinite(measure(layer))).sort((a, b) => measure(b) - measure(a))[0];
}

/** Counts the looks in a row at which something has held. */
export class Persistence {
  /** The step of the first of them. */
  since = NaN;
  private looks = 0;

  /** Gives how many there now are. */
  add(step: number, holds: boolean): number {
    if (this.looks === 0) this.since = step;
    return (this.looks = holds ? this.looks + 1 : 0);
  }
}
