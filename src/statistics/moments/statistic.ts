import { numberRule, type Rule } from '../../checks/index.js';
import type { SnapshotKind, Statistic } from '../../engine/index.js';
import { orderOf, restoreMoments, shapeOfMoments, snapshotMoments } from './snapshot.js';
import { momentSummarizer, type MomentSummary } from './summarizer.js';
import type { MomentOrder, Moments } from './types.js';

export const anOrder: Rule = /* @__PURE__ */ numberRule('2 or 4', (order) => order === 2 || order === 4);

const statistics: { [Order in MomentOrder]?: Statistic<MomentSummary, Moments> } = {};

export function momentStatistic(order: MomentOrder = 2): Statistic<MomentSummary, Moments> {
  return (statistics[order] ??= {
    ...momentSummarizer(order),
    kind: momentsKind,
    signature: `moments of order ${order}`,
    snapshot: snapshotMoments,
    restore: restoreMoments,
  });
}

export const momentsKind: SnapshotKind<Moments> = {
  name: 'moments',
  mergerOf: (moments) => momentStatistic(orderOf(moments)),
  shapeOf: shapeOfMoments,
};
