import type { Snapshot } from '../stats/index.js';
import { featureProfile, type FeatureProfile } from './feature-profile.js';
import { momentSpreads, type Spreads } from './spread.js';

/** The counts of a histogram. Row 0 is all features together; where they are few, a row for each follows. */
export interface HistogramPicture {
  readonly kind: 'histogram';
  readonly features: number;
  readonly edges: Float64Array;
  readonly rows: readonly { bins: Float64Array; below: number; above: number; nan: number }[];
}

/** A square of correlations. Where features are many, a cell has the strongest of a block of them. */
export interface CorrelationPicture {
  readonly kind: 'covariance';
  readonly features: number;
  readonly groupSize: number;
  readonly cells: Float64Array;
}

export interface SpreadPicture extends FeatureProfile {
  readonly kind: 'moments' | 'quantiles';
}

/** What is drawn of a snapshot. Its size does not grow with the number of features. */
export type SnapshotPicture = SpreadPicture | HistogramPicture | CorrelationPicture;

/** The spreads of the kinds of snapshot that have them. */
export function spreadsOf(snapshot: Snapshot): Spreads | undefined {
  return momentSpreads(snapshot as never);
}

export function snapshotPicture(snapshot: Snapshot): SnapshotPicture {
  return { kind: snapshot.kind as never, ...featureProfile(momentSpreads(snapshot as never)) };
}
