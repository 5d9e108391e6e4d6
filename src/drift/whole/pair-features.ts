// Two snapshots of one kind, feature by feature.
import { flatValues } from '../../core/engine/index.js';
import {
  flatQuantiles,
  missingShare,
  samplesOf,
  type Categories,
  type Covariance,
  type Moments,
  type QuantileSource,
} from '../../statistics/index.js';
import { categorySharesOf, judgeCategories } from '../judge-categories.js';
import { checkResolution, distributionJudge } from '../judge-distribution.js';
import {
  checkCovariance,
  MEAN_VECTOR,
  meanVectorJudge,
  type VectorReference,
  type VectorSample,
} from '../judge-mean-vector.js';
import { featureMomentsOf, isNonFinite, judgeMoments, NON_FINITE, type FeatureMoments } from '../judge-moments.js';
import { NOTHING_TO_JUDGE, type Judgement, type Limits } from '../verdict.js';
import { matchFeatures } from './match-names.js';
import type { ColumnFacts, ColumnPair, Pairing } from './types.js';

export function pairMoments(older: Moments, newer: Moments, { threshold }: Limits): Pairing {
  const { shared, ...names } = matchFeatures(older, newer);
  const before = featureMomentsOf(older);
  const after = featureMomentsOf(newer, (older.inputScale ?? 1) / (newer.inputScale ?? 1));
  const factsOf = ({ mean, std }: FeatureMoments): ColumnFacts => ({ type: 'number', mean, std });
  function judge(first: FeatureMoments, second: FeatureMoments): Judgement {
    if (first.size === 0 || !isNonFinite(first)) return judgeMoments(first, second, threshold);
    return isNonFinite(second) ? NOTHING_TO_JUDGE : NON_FINITE;
  }
  const pairs = shared.map(([name, first, second]) => ({
    name,
    before: factsOf(before[first]),
    after: factsOf(after[second]),
    judgement: judge(before[first], after[second]),
  }));
  return { ...names, pairs };
}

/** For each feature. */
export function quantileFactsOf(snapshot: QuantileSource): (feature: number) => Omit<ColumnFacts, 'type'> {
  const [p10, p50, p90] = flatQuantiles(snapshot, [0.1, 0.5, 0.9]);
  return (feature) => ({ p10: p10[feature], p50: p50[feature], p90: p90[feature], numbers: { of: snapshot, feature } });
}

export function pairDistributions(older: QuantileSource, newer: QuantileSource, { minDistance }: Limits): Pairing {
  const { shared, ...names } = matchFeatures(older, newer);
  const [olderSamples, newerSamples] = [older, newer].map(samplesOf);
  const [olderFacts, newerFacts] = [older, newer].map(quantileFactsOf);
  const pairs = shared.map(([name, first, second]): ColumnPair => {
    const [before, after] = [olderSamples(first), newerSamples(second)];
    checkResolution(older, first, before);
    return {
      name,
      before: { type: 'number', missing: missingShare(before), ...olderFacts(first) },
      after: { type: 'number', missing: missingShare(after), ...newerFacts(second) },
      judgement: distributionJudge(before, minDistance).judge(after),
    };
  });
  return { ...names, pairs };
}

export function pairCategories(older: Categories, newer: Categories, { minDistance }: Limits): Pairing {
  const [before, after] = [older, newer].map((categories): ColumnFacts => ({
    type: 'category',
    missing: categories.missing / categories.count,
    distinct: categories.distinct,
    categories,
  }));
  const judgement = judgeCategories(categorySharesOf(older), categorySharesOf(newer), minDistance);
  return { added: [], removed: [], pairs: [{ name: '0', before, after, judgement }] };
}

/** Some features of a covariance, in this order. */
function takeFeatures(snapshot: Covariance, features: readonly number[]): VectorReference & VectorSample {
  const [means, stds, matrix] = [snapshot.mean, snapshot.std, snapshot.covariance].map(flatValues);
  return {
    size: snapshot.effectiveCount,
    mean: features.map((feature) => means[feature]),
    std: features.map((feature) => stds[feature]),
    covarianceOf: (first, second) => matrix[features[first] * means.length + features[second]],
    covarianceSize: snapshot.effectiveCount,
  };
}

/** Both covariances are at hand, so they are pooled, which also holds the test to its level for heavy tails. */
export function pairCovariances(older: Covariance, newer: Covariance, { threshold }: Limits): Pairing {
  const { shared, ...names } = matchFeatures(older, newer);
  if (shared.length === 0) return { ...names, pairs: [] };
  const [olderFeatures, newerFeatures] = [shared.map(([, at]) => at), shared.map(([, , at]) => at)];
  checkCovariance(older, olderFeatures);
  const [before, after] = [takeFeatures(older, olderFeatures), takeFeatures(newer, newerFeatures)];
  // Two means are estimated, where one sample has one.
  const covarianceSize = before.size + after.size - 1;
  const covarianceOf = (first: number, second: number): number =>
    (before.size * before.covarianceOf(first, second) + after.size * after.covarianceOf(first, second)) /
    covarianceSize;
  const judgement = meanVectorJudge({ ...before, covarianceOf, covarianceSize }, threshold)(after);
  const facts: ColumnFacts = { type: 'vector' };
  return { ...names, pairs: [{ name: MEAN_VECTOR, before: facts, after: facts, judgement }] };
}
