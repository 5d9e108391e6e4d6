import type { SnapshotBase } from '../../core/engine/index.js';
import type { Absent, Value } from '../../core/tensor/index.js';

/** One item's score, or those of a list of items. `true` is 1 and `false` is 0. */
export type Scores = Value | boolean | readonly (number | boolean | Absent)[] | Absent;

/** Two scores of the same items. `skipped` counts the items that were left out as they lacked a score. */
export interface PairedComparison extends SnapshotBase {
  readonly kind: 'comparison';
  readonly meanA: number;
  readonly meanB: number;
  /** The mean of b − a. */
  readonly difference: number;
  /** The interval of `difference`. Like `pValue`, it holds for one look, at a count that was fixed beforehand. */
  readonly low: number;
  readonly high: number;
  /** Two-sided: the paired t test, or the exact McNemar test if all scores are 0 or 1. */
  readonly pValue: number;
  /** The weight of the items whose b is above their a. */
  readonly wins: number;
  readonly losses: number;
  readonly ties: number;
  /** Which scores higher, once that is settled. It may be read at every input. */
  readonly higher: 'a' | 'b' | undefined;
  /** Of the interval and of `higher`. */
  readonly level: number;
  /** Private: what merging and resuming need. */
  readonly exact: unknown;
}
