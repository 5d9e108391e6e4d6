import { numberRule, type Rule } from '../../core/checks/index.js';
import { reorderRows, type Statistic } from '../../core/engine/index.js';
import { orderOf, restoreMoments, shapeOfMoments, snapshotMoments, snapshotOfNumbers } from './snapshot.js';
import { momentSummarizer, type MomentSummary } from './summarizer.js';
import type { MomentOrder, Moments } from './types.js';

export const anOrder: Rule = /* @__PURE__ */ numberRule('2 or 4', (order) => order === 2 || order === 4);

// One object for each order keeps the engine's calls to it monomorphic.
const statistics: { [Order in MomentOrder]?: Statistic<MomentSummary, Moments> } = {};

export function momentStatistic(order: MomentOrder = 2): Statistic<MomentSummary, Moments> {
  return (statistics[order] ??= {
    ...momentSummarizer(order),
    kind: 'moments',
    signature: `moments of order ${order}`,
    signatureOf: (moments) => `moments of order ${orderOf(moments)}`,
    shapeOf: shapeOfMoments,
    snapshot: snapshotMoments,
    snapshotOfNumbers: order === 2 ? snapshotOfNumbers : undefined,
    restore: restoreMoments,
    reorder: (summary, places) => ({ ...summary, table: reorderRows(summary.table, places) }),
  });
}
