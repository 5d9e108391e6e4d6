// The call signatures that the statistics of one tensor share. They have no doc comments, so editors show the operator's.
import type { Observable, OperatorFunction } from 'rxjs';
import type {
  ByValueType,
  ByGroup,
  FieldOf,
  Grouping,
  GroupKeys,
  InGroup,
  NameIn,
  ScanOptions,
  Selecting,
  SelectingByName,
  SnapshotsOf,
  WithoutCallbacks,
} from '../../src/core/engine/index.js';
import type { AxisChoice, FiguresOf, Input } from '../../src/core/tensor/index.js';
import type { MeanOptions } from '../../src/statistics/index.js';

/** An operator with the options `Own` beside the usual ones, which emits one of `Snapshots` for each key or group. */
export interface ScanOperator<Snapshots extends ByValueType, Own = unknown> {
  <const Axis extends AxisChoice = undefined>(
    ...options: object extends Own
      ? [options?: ScanOptions<never, Axis> & Own & WithoutCallbacks]
      : [options: ScanOptions<never, Axis> & Own & WithoutCallbacks]
  ): <T extends Input<T>>(source: Observable<T>) => Observable<SnapshotsOf<T, Axis, Snapshots>>;

  <T, const Name extends NameIn<T>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    options: ScanOptions<T, Axis> & Own & Grouping<T, Group> & SelectingByName<Name>,
  ): OperatorFunction<T, ByGroup<Group, SnapshotsOf<InGroup<FieldOf<T, Name>, Group>, Axis, Snapshots>>>;

  <T, Selected extends Input<Selected>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    options: ScanOptions<T, Axis> & Own & Grouping<T, Group> & Selecting<T, Selected>,
  ): OperatorFunction<T, ByGroup<Group, SnapshotsOf<InGroup<Selected, Group>, Axis, Snapshots>>>;

  <T extends Input<T>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    options: ScanOptions<T, Axis> & Own & Grouping<T, Group>,
  ): OperatorFunction<T, ByGroup<Group, SnapshotsOf<InGroup<T, Group>, Axis, Snapshots>>>;
}

/** A mean, whose first argument says how it forgets. */
export interface MeanOperator<Forgetting> {
  <const Axis extends AxisChoice = undefined>(
    forgetting: Forgetting,
    options?: MeanOptions<never, Axis> & WithoutCallbacks,
  ): <T extends Input<T>>(source: Observable<T>) => Observable<FiguresOf<T, Axis>>;

  <T, const Name extends NameIn<T>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    forgetting: Forgetting,
    options: MeanOptions<T, Axis> & Grouping<T, Group> & SelectingByName<Name>,
  ): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<FieldOf<T, Name>, Group>, Axis>>>;

  <T, Selected extends Input<Selected>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    forgetting: Forgetting,
    options: MeanOptions<T, Axis> & Grouping<T, Group> & Selecting<T, Selected>,
  ): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<Selected, Group>, Axis>>>;

  <T extends Input<T>, const Axis extends AxisChoice = undefined, Group extends GroupKeys = never>(
    forgetting: Forgetting,
    options: MeanOptions<T, Axis> & Grouping<T, Group>,
  ): OperatorFunction<T, ByGroup<Group, FiguresOf<InGroup<T, Group>, Axis>>>;
}
