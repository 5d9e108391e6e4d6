// No factor makes NaN or Infinity smaller, so under a decay one such value would stay for good.
import type { Summarizer, Summary } from './statistic.js';

/** A share of the total weight that float64 cannot tell from none. */
const BELOW_ROUNDING = 2 ** -53;

/** What a summary that is not finite keeps in order to become finite again. */
interface Recovery<State> {
  /** For each feature, the samples that came after its last non-finite one. */
  readonly clean: State;
  /** For each feature, the weight of all the others. */
  readonly staleWeights: Float64Array;
}

type Fading<State> = State & { recovery?: Recovery<State> };

/**
 * The statistic with one more rule: a feature that is not finite starts again from its later samples, once the weight
 * of the others has decayed below rounding. A snapshot does not hold those samples, so a resumed run waits anew.
 */
export function fadingNonFinite<State, Data, Base extends Summarizer<State, Data>>(
  statistic: Base & Summarizer<State, Data>,
): Base {
  const { isFinite } = statistic;
  if (isFinite === undefined) return statistic;

  function isAllFinite(summary: State, features = statistic.counts(summary).length): boolean {
    for (let feature = 0; feature < features; feature++) if (!isFinite!(summary, feature)) return false;
    return true;
  }

  const startRecovery = (summary: State): Recovery<State> =>
    setAside({ clean: statistic.copy(summary), staleWeights: new Float64Array(statistic.counts(summary).length) });

  /** Empties the features of `clean` that are no longer finite. */
  function setAside(recovery: Recovery<State>): Recovery<State> {
    const { clean, staleWeights } = recovery;
    if (isAllFinite(clean)) return recovery;
    const factors = staleWeights.map((_, feature) => Number(isFinite!(clean, feature)));
    statistic.counts(clean).forEach((count, feature) => (staleWeights[feature] += factors[feature] === 0 ? count : 0));
    statistic.scale(clean, factors);
    return recovery;
  }

  function recover(summary: Fading<State>): void {
    const { clean, staleWeights } = setAside(summary.recovery!);
    const isDue = (count: number, feature: number): boolean =>
      !isFinite!(summary, feature) && count > 0 && staleWeights[feature] <= BELOW_ROUNDING * count;
    const taken = statistic.counts(clean).map((count, feature) => Number(isDue(count, feature)));
    if (taken.includes(1)) {
      const part = statistic.copy(clean);
      (part as Summary).skipped = 0;
      statistic.scale(part, taken);
      statistic.scale(
        summary,
        taken.map((factor) => 1 - factor),
      );
      statistic.merge(summary, part);
    }
    if (isAllFinite(summary)) summary.recovery = undefined;
  }

  const alsoToClean =
    <T>(add: (summary: State, input: T) => void) =>
    (summary: Fading<State>, input: T): void => {
      add(summary, input);
      if (summary.recovery === undefined) return;
      add(summary.recovery.clean, input);
      recover(summary);
    };

  return {
    ...statistic,
    add: alsoToClean(statistic.add),
    addNumber: statistic.addNumber && alsoToClean(statistic.addNumber),

    copy(summary: Fading<State>): State {
      if (summary.recovery === undefined) return statistic.copy(summary);
      const { clean, staleWeights } = summary.recovery;
      const recovery = { clean: statistic.copy(clean), staleWeights: staleWeights.slice() };
      return { ...statistic.copy(summary), recovery };
    },

    merge(older: Fading<State>, newer: Fading<State>): void {
      if (newer.recovery !== undefined) older.recovery ??= startRecovery(older);
      statistic.merge(older, newer);
      if (older.recovery === undefined) return;
      const { clean, staleWeights } = older.recovery;
      statistic.merge(clean, newer.recovery?.clean ?? newer);
      newer.recovery?.staleWeights.forEach((weight, feature) => (staleWeights[feature] += weight));
      recover(older);
    },

    scale(summary: Fading<State>, factors: Float64Array): void {
      if (summary.recovery === undefined && !isAllFinite(summary, factors.length))
        summary.recovery = startRecovery(summary);
      statistic.scale(summary, factors);
      if (summary.recovery === undefined) return;
      const { clean, staleWeights } = summary.recovery;
      statistic.scale(clean, factors);
      factors.forEach((factor, feature) => (staleWeights[feature] *= factor));
    },
  };
}
