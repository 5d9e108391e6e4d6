import type { SnapshotUpdate } from '../../recording/updates.js';
import type { Context } from '../context.js';
import type { SnapshotCard } from './card.js';
import { CorrelationCard } from './correlation-card.js';
import { HistogramCard } from './histogram-card.js';
import { ProfileCard } from './profile-card.js';

export function createSnapshotCard(context: Context, snapshot: SnapshotUpdate): SnapshotCard {
  const { kind } = snapshot.picture;
  if (kind === 'histogram') return new HistogramCard(context, snapshot);
  if (kind === 'covariance') return new CorrelationCard(context, snapshot);
  return new ProfileCard(context, snapshot, kind);
}
