// What a kind of reference brings. Windows, groups, pacing and the verdict are shared.
import type { Layout, SnapshotBase, Summarizer } from '../../core/engine/index.js';
import type { Dependence } from '../dependence.js';
import type { DriftSides } from '../drift-sides.js';
import type { Judgement, Limits } from '../verdict.js';

/** A snapshot, prepared for windows to be judged against it. It keeps nothing of them. */
export interface Reference<State = unknown, Data = unknown> {
  /** The features that a verdict covers. */
  readonly layout: Layout;
  /** What a window gathers. */
  readonly statistic: Summarizer<State, Data>;
  /** Shows `dependence` the values of an input, in their order. */
  follow(dependence: Dependence, data: Data): void;
  /** A judgement of each feature, and what the dashboard may show of both sides. */
  judge(window: State, dependence: Dependence): { judgements: Judgement[]; sides: DriftSides };
}

export interface ReferenceKind<Snapshot extends SnapshotBase = SnapshotBase> {
  /** The option that says what is large. */
  readonly largeBy: 'minDistance' | 'threshold';
  /** `featureAxis` is the user's option. */
  prepare(snapshot: Snapshot, limits: Limits, featureAxis: unknown): Reference;
}
