import type { Finding, Problem } from '../finding.js';
import { explodingInDepth, explodingInTime, vanishingGradients } from './gradient-rules.js';
import type { LayerRule } from './look.js';
import type { Layers } from './types.js';
import { updatesTooLarge, updatesTooSmall } from './update-rules.js';
import { deadUnits, nonFinite, saturated, unscaledInputs } from './value-rules.js';

/** Causes come first. A rule is silent once one of the problems beside it was found, as its advice would mislead. */
const createRules = (): [rule: LayerRule, explainedBy: Problem[]][] => [
  [unscaledInputs(), []],
  [explodingInDepth(), ['unscaled-inputs', 'exploding-gradients']],
  [updatesTooLarge(), ['unscaled-inputs', 'exploding-gradients', 'updates-too-large']],
  [explodingInTime(), ['unscaled-inputs', 'exploding-gradients']],
  [nonFinite, []],
  [deadUnits(), ['unscaled-inputs']],
  [saturated(), ['unscaled-inputs', 'exploding-gradients']],
  [
    vanishingGradients(),
    ['unscaled-inputs', 'exploding-gradients', 'updates-too-large', 'dead-units', 'saturated', 'vanishing-gradients'],
  ],
  [updatesTooSmall(), ['unscaled-inputs', 'dead-units', 'saturated', 'vanishing-gradients']],
];

/** Applies the rules over layers to the steps of one run. Each problem is given once for each layer. */
export class LayerRules {
  private hasLooked = false;
  private readonly rules = createRules();
  private readonly found: Finding[] = [];
  private firstLoss: number | undefined;
  private lossSum = 0;
  private losses = 0;
  private peakLoss = NaN;
  private highestLoss = -Infinity;

  constructor(private readonly ignored: readonly Problem[]) {}

  /** Whether layers are being watched, and have yet to show one of the last steps on the way to a divergence. */
  get mayYetExplainDivergence(): boolean {
    const lastSteps: Problem[] = ['exploding-gradients', 'non-finite'];
    return this.hasLooked && !this.found.some(({ problem }) => lastSteps.includes(problem));
  }

  /** The training loss of each step, before that step's layers. */
  addLoss(loss: number): void {
    this.firstLoss ??= loss;
    this.lossSum += loss;
    this.peakLoss = this.losses++ === 0 ? loss : Math.max(this.peakLoss, loss);
    if (Number.isFinite(loss)) this.highestLoss = Math.max(this.highestLoss, loss);
  }

  add(step: number, byName: Layers): Finding[] {
    const { found } = this;
    const layers = Object.entries(byName).map(([name, stats]) => ({ ...stats, name }));
    const trained = layers.filter(({ gradients, updates }) => gradients ?? updates);
    const { firstLoss = NaN, peakLoss, highestLoss } = this;
    const look = { step, layers, trained, firstLoss, loss: this.lossSum / this.losses, peakLoss, highestLoss };
    this.lossSum = this.losses = 0;
    this.hasLooked = true;

    const before = found.length;
    const isNew = ({ problem, layer }: Finding): boolean =>
      !this.ignored.includes(problem) && !found.some((other) => other.problem === problem && other.layer === layer);
    for (const [rule, explainedBy] of this.rules) {
      // After a NaN there is nothing left to measure.
      if (found.some(({ problem }) => problem === 'non-finite' || explainedBy.includes(problem))) continue;
      found.push(...rule(look).filter(isNew));
    }
    return found.slice(before);
  }
}
