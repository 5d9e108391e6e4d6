import { describe, formatError, isObject } from '../../core/checks/index.js';
import { storedField, storedNonNegative, storedWeights, type Kind } from '../../core/engine/index.js';
import { aLevel } from '../intervals/level.js';
import { comparisonColumns } from './columns.js';
import { snapshotComparison, summaryOf } from './snapshot.js';
import { comparisonStatistic } from './statistic.js';
import { emptyComparison, SUMS } from './summary.js';
import type { PairedComparison } from './types.js';

export const comparisonKind: Kind<PairedComparison> = {
  name: 'comparison',
  columns: comparisonColumns,
  statisticOf: ({ level }) => comparisonStatistic(level),
  detailsOf: (snapshot) => ({ level: snapshot.level, hasForgotten: summaryOf(snapshot).hasForgotten }),

  // All but the sums are for readers in other languages; ours makes them again.
  pack(snapshot) {
    const values = { ...summaryOf(snapshot), ...snapshot };
    const names = [...SUMS, 'meanA', 'meanB', 'difference', 'low', 'high', 'pValue'] as const;
    return Object.fromEntries(names.map((name) => [name, Float64Array.of(values[name])]));
  },

  unpack(fields, { shape }, skipped, details) {
    if (shape.length > 0) throw formatError(`expected "shape" to be [], got ${describe(shape)}`);
    const { level, hasForgotten } = isObject(details) ? details : ({} as Record<string, unknown>);
    if (typeof level !== 'number' || !aLevel.inRange!(level as never) || typeof hasForgotten !== 'boolean') {
      throw formatError(`expected "details" with a level in (0, 1) and hasForgotten, got ${describe(details)}`);
    }
    const summary = { ...emptyComparison(hasForgotten), skipped };
    for (const name of SUMS) [summary[name]] = storedField(fields, name, 1);
    for (const name of ['count', 'wins', 'losses', 'ties', 'graded']) storedWeights(fields, name);
    storedNonNegative(fields, 'm2');
    if (fields.weightPerSample) [summary.weightPerSample] = storedWeights(fields, 'weightPerSample', 1);
    return snapshotComparison(summary, level);
  },
};
