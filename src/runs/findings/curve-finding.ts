import type { Finding } from '../../training/finding.js';
import { findDivergence } from './diverged.js';
import { findNoLearning } from './not-learning.js';
import { findOverfitting } from './overfitting.js';
import type { RunLosses, Verdict } from './run-losses.js';

/** What a run's curves show as they stand. The three problems exclude each other. */
export function curveFinding(losses: RunLosses, verdict: Verdict): Finding | undefined {
  const overfitting = findOverfitting(losses, verdict);
  const divergence = findDivergence(losses, verdict, overfitting !== undefined);
  return divergence ?? overfitting ?? findNoLearning(losses, verdict);
}
