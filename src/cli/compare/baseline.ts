import { dirname, normalize } from 'node:path';
import { describe, listNames, rangeError } from '../../core/checks/index.js';
import { resultOf, type Ranking } from '../../runs/compare-runs.js';
import type { RunSummary } from '../../runs/run-summary.js';
import { numberText } from '../summary/text-table.js';

/** The run that a flag names: by its name, or else by a folder or an ending that only its name has. */
export function chooseRun<T extends { readonly run: string }>(flag: string, wanted: string, runs: readonly T[]): T {
  const path = normalize(wanted).replace(/[\\/]$/, '');
  const isNear = (name: string): boolean => `/${name}`.endsWith(`/${path}`) || path.endsWith(`/${name}`);
  const near = runs.filter(({ run }) => isNear(run) || isNear(dirname(run)));
  const found = runs.find(({ run }) => run === wanted) ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  const names = listNames((near.length > 0 ? near : runs).map(({ run }) => run));
  throw rangeError(`expected one run for ${flag}, got ${describe(wanted)}; name one of ${names}`);
}

/** A sentence for each run that is worse than the baseline by more than `tolerance`, has diverged or lacks the metric. */
export function shortfalls(
  runs: readonly RunSummary[],
  baseline: RunSummary,
  ranking: Ranking,
  tolerance: number,
): string[] {
  const { metric, mode } = ranking;
  const bar = resultOf(baseline, ranking)?.best ?? NaN;
  if (Number.isNaN(bar)) {
    throw rangeError(
      `expected a value of ${describe(metric)} in the baseline ${describe(baseline.run)}, got none; choose another with --best`,
    );
  }
  const others = runs.filter((run) => run !== baseline);
  if (others.length === 0)
    throw rangeError('expected another run to set beside the baseline, got none; name its path too');
  return others.flatMap((other) => {
    const { run, diverged } = other;
    const best = resultOf(other, ranking)?.best ?? NaN;
    if (diverged) return `${run} has diverged: ${diverged.metric} at step ${numberText(diverged.step)}`;
    if (Number.isNaN(best)) return `${run} has no value of ${metric}`;
    const gap = mode === 'min' ? best - bar : bar - best;
    // 0.4 is 0.1 above 0.3, though their floats are a little further apart.
    const rounding = tolerance > 0 ? 2 * Number.EPSILON * Math.max(Math.abs(best), Math.abs(bar)) : 0;
    if (gap <= tolerance + rounding) return [];
    return `${run} is worse than ${baseline.run} by ${numberText(gap)}: ${metric} ${numberText(best)} against ${numberText(bar)}`;
  });
}
