// What a kind of reference brings. Windows, groups, pacing and the verdict are shared.
import type { Layout, SnapshotBase, Summarizer } from '../../core/engine/index.js';
import type { Dependence } from '../dependence.js';
import type { DriftSides } from '../drift-sides.js';
import type { Judgement, Limits } from '../verdict.js';

/** A snapshot, prepared for windows to be judged against it. It keeps nothing of them. */
export interface Reference<State = unknown, Data = unknown> {
  /** The features of the inputs. */
  readonly layout: Layout;
  /** What a verdict covers, if not each of those. */
  readonly verdictLayout?: Pick<Layout, 'shape' | 'featureNames'>;
  /** What a window gathers. */
  readonly statistic: Summarizer<State, Data>;
  /** Shows `dependence` the values of an input, in their order. */
  follow(dependence: Dependence, data: Data): void;
  /** A judgement of each feature, and what the dashboard may show of both sides. */
  judge(window: State, dependence: Dependence): { judgements: Judgement[]; sides: DriftSides };
}

/** The options of `detectDrift` that only some kinds take. */
export interface ReferenceOptions extends Omit<Limits, 'alpha'> {
  readonly featureAxis?: unknown;
  readonly nonFinite?: unknown;
  readonly columns?: readonly string[];
}

export interface ReferenceKind<Snapshot extends SnapshotBase = SnapshotBase> {
  /** Those that it takes. The first says what is large. */
  readonly options: readonly (keyof ReferenceOptions)[];
  prepare(snapshot: Snapshot, options: ReferenceOptions): Reference;
}
