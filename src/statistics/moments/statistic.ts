import { numberRule, type Rule } from '../../core/checks/index.js';
import { reorderRows, type Kind, type Merger, type Statistic, type StoredForm } from '../../core/engine/index.js';
import { orderOf, restoreMoments, shapeOfMoments, snapshotMoments, snapshotOfNumbers } from './snapshot.js';
import { packMoments, unpackMoments } from './stored.js';
import { mergeableMoments, momentSummarizer, type MomentSummary } from './summarizer.js';
import type { MomentOrder, Moments } from './types.js';

export const anOrder: Rule = /* @__PURE__ */ numberRule('2 or 4', (order) => order === 2 || order === 4);

function momentMerger(order: MomentOrder): Merger<MomentSummary, Moments> {
  return {
    ...mergeableMoments(order),
    kind: momentsKind,
    signature: `moments of order ${order}`,
    snapshot: snapshotMoments,
    snapshotOfNumbers: order === 2 ? snapshotOfNumbers : undefined,
    restore: restoreMoments,
    reorder: (summary, places) => ({ ...summary, table: reorderRows(summary.table, places) }),
  };
}

// One object for each order keeps the engine's calls to it monomorphic.
const statistics: { [Order in MomentOrder]?: Statistic<MomentSummary, Moments> } = {};
const mergers: { [Order in MomentOrder]?: Merger<MomentSummary, Moments> } = {};

export function momentStatistic(order: MomentOrder = 2): Statistic<MomentSummary, Moments> {
  return (statistics[order] ??= { ...momentMerger(order), ...momentSummarizer(order) });
}

export const momentsKind: Kind<Moments> = {
  name: 'moments',
  mergerOf: (moments) => (mergers[orderOf(moments)] ??= momentMerger(orderOf(moments))),
  shapeOf: shapeOfMoments,
};

export const momentsForm: StoredForm<Moments> = {
  pack: packMoments,
  unpack: unpackMoments,
};
