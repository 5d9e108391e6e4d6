import { correlation, type Covariance, type Histogram, type Snapshot } from '../statistics/index.js';
import { featureProfile, type FeatureProfile } from './feature-profile.js';
import { momentSpreads, quantileSpreads, type Spreads } from './spread.js';
import { valuesOf } from './values-of.js';

/** Up to this many features can each be chosen in a chart. */
export const MOST_CHOICES = 8;
const MOST_CELLS_ACROSS = 128;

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

function histogramPicture(histogram: Histogram): HistogramPicture {
  const [counts, below, above, nan] = [histogram.bins, histogram.below, histogram.above, histogram.nan].map(valuesOf);
  const features = below.length;
  const size = histogram.edges.length - 1;
  function sumOver(start: number, end: number): HistogramPicture['rows'][number] {
    const bins = new Float64Array(size);
    for (let index = start * size; index < end * size; index++) bins[index % size] += counts[index];
    const sum = (values: Float64Array): number => values.subarray(start, end).reduce((a, b) => a + b, 0);
    return { bins, below: sum(below), above: sum(above), nan: sum(nan) };
  }
  const choices = features > 1 && features <= MOST_CHOICES ? features : 0;
  const rows = [
    sumOver(0, features),
    ...Array.from({ length: choices }, (_, feature) => sumOver(feature, feature + 1)),
  ];
  return { kind: 'histogram', features, edges: Float64Array.from(histogram.edges), rows };
}

function correlationPicture(stats: Covariance): CorrelationPicture {
  const matrix = valuesOf(correlation(stats));
  const features = Math.sqrt(matrix.length);
  const groupSize = Math.max(1, Math.ceil(features / MOST_CELLS_ACROSS));
  const size = Math.ceil(features / groupSize);
  const cells = new Float64Array(size * size).fill(NaN);
  matrix.forEach((value, index) => {
    const cell = Math.floor(index / features / groupSize) * size + Math.floor((index % features) / groupSize);
    if (Number.isNaN(cells[cell]) || Math.abs(value) > Math.abs(cells[cell])) cells[cell] = value;
  });
  return { kind: 'covariance', features, groupSize, cells };
}

/** The spreads of the kinds of snapshot that have them. */
export function spreadsOf(snapshot: Snapshot): Spreads | undefined {
  if (snapshot.kind === 'moments') return momentSpreads(snapshot);
  return snapshot.kind === 'quantiles' ? quantileSpreads(snapshot) : undefined;
}

export function snapshotPicture(snapshot: Snapshot): SnapshotPicture {
  if (snapshot.kind === 'histogram') return histogramPicture(snapshot);
  if (snapshot.kind === 'covariance') return correlationPicture(snapshot);
  return { kind: snapshot.kind, ...featureProfile(spreadsOf(snapshot)!) };
}
