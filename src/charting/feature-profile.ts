import { between } from './buckets.js';
import { SPREAD_FIGURES, type FeatureFlag, type Spread, type Spreads } from './spread.js';

const MOST_GROUPS = 512;
const MOST_NAMED = 5;

/** The features that have one flag. */
export interface Flagged {
  count: number;
  /** The first few. */
  readonly features: number[];
  /** The groups that hold any. */
  readonly groups: number[];
}

/** The spread of each feature. Where they are many, each group of neighbours has bands that enclose all of theirs. */
export interface FeatureProfile {
  readonly features: number;
  readonly groupSize: number;
  readonly figures: Record<keyof Spread, Float64Array>;
  readonly flagged: Record<FeatureFlag, Flagged>;
}

export function featureProfile(spreads: Spreads): FeatureProfile {
  const groupSize = Math.max(1, Math.ceil(spreads.length / MOST_GROUPS));
  const groups = Math.ceil(spreads.length / groupSize);
  const columns = SPREAD_FIGURES.map((name) => [name, new Float64Array(groups).fill(NaN)]);
  const figures = Object.fromEntries(columns) as FeatureProfile['figures'];
  const none = (): Flagged => ({ count: 0, features: [], groups: [] });
  const flagged = { constant: none(), 'non-finite': none(), empty: none() };
  const included = new Uint32Array(groups);

  for (let feature = 0; feature < spreads.length; feature++) {
    const group = Math.floor(feature / groupSize);
    const flag = spreads.flag(feature);
    if (flag) {
      const list = flagged[flag];
      if (++list.count <= MOST_NAMED) list.features.push(feature);
      if (list.groups.at(-1) !== group) list.groups.push(group);
      if (flag !== 'constant' && groupSize > 1) continue;
    }
    const spread = spreads.at(feature);
    if (++included[group] === 1) {
      for (const name of SPREAD_FIGURES) figures[name][group] = spread[name];
      continue;
    }
    figures.low[group] = Math.min(figures.low[group], spread.low);
    figures.innerLow[group] = Math.min(figures.innerLow[group], spread.innerLow);
    figures.centre[group] = between(figures.centre[group], spread.centre, 1 / included[group]);
    figures.innerHigh[group] = Math.max(figures.innerHigh[group], spread.innerHigh);
    figures.high[group] = Math.max(figures.high[group], spread.high);
    figures.std[group] = Math.max(figures.std[group], spread.std);
  }
  return { features: spreads.length, groupSize, figures, flagged };
}
