import {
  anything,
  checkOptions,
  describe,
  getField,
  setField,
  shapeError,
  typeError,
  within,
  withinKey,
} from '../core/checks/index.js';
import { rescale } from '../core/kernels/index.js';
import { checkKeysMatch, weightsOf } from '../core/engine/index.js';
import {
  copyView,
  featureAxisOf,
  featureNamesOf,
  findColumns,
  isLastAxis,
  isRecord,
  isShapelessEmpty,
  listAxes,
  matchFeatures,
  readTensor,
  readWeights,
  selectFeatures,
  shapeText,
  takeColumns,
  viewToNdarray,
  withFeatureNames,
  type View,
} from '../core/tensor/index.js';
import type { ScalerOptions } from './options.js';
import { givenOut, mayClobber, ownOutputs, type Destination } from './outputs.js';
import { frozenPlans, type Fitter, type Plan, type Plans } from './plan.js';
import type { Scaler, TransformOptions } from './types.js';

/** The field of a record that is to be scaled, which must be there. */
export function requireField(record: Record<string, unknown>, key: string): unknown {
  const field = getField(record, key);
  if (field !== undefined && field !== null) return field;
  throw typeError(
    `expected a field to scale, got ${describe(record)} with no value for it; list the fields to scale in keys`,
  );
}

/** Applies plans, in one direction, to numbers, tensors and records. */
export class Rescaler {
  readonly outputs: Destination;

  constructor(
    private readonly options: ScalerOptions,
    private readonly inverse: boolean,
  ) {
    this.outputs = ownOutputs(options);
  }

  apply(plans: Plans, input: unknown, mask?: unknown, out: Destination = this.outputs): unknown {
    const single = plans.get(undefined);
    if (single !== undefined) {
      if (!isRecord(input)) return this.prepare(undefined, single, input, mask, out)();
      throw typeError(
        `expected a number or a tensor, got ${describe(input)}; for a record give keys, or a record of statistics`,
      );
    }
    if (!isRecord(input)) {
      throw typeError(`expected a record with the keys ${[...plans.keys()].join(', ')}, got ${describe(input)}`);
    }
    checkKeysMatch('mask', mask, input);

    // Every field is checked before any is written, as `out` may be the input.
    const writers = Array.from(plans as ReadonlyMap<string, Plan>, ([key, plan]) => ({
      key,
      write: withinKey(key, () => this.prepare(key, plan, requireField(input, key), weightsOf(mask, key), out)),
    }));
    const result = { ...input };
    for (const { key, write } of writers) setField(result, key, write());
    return result;
  }

  /** Checks one value, and gives the function that scales it. */
  private prepare(
    key: string | undefined,
    plan: Plan,
    value: unknown,
    givenMask: unknown,
    destination: Destination,
  ): () => unknown {
    const given = readTensor(value);
    if (isShapelessEmpty(given.shape)) {
      const out = destination(key, given, undefined);
      return () => viewToNdarray(out);
    }
    const featureAxis = this.featureAxisFor(key, plan);
    const givenNames = featureNamesOf(value);
    const names = (isLastAxis(featureAxis, given.shape.length) && plan.featureNames) || givenNames;
    const columns = givenNames && findColumns(givenNames, names!);
    const inOrder = (view: View): View => (columns ? takeColumns(view, columns) : view);

    const values = inOrder(given);
    const featureAxes = matchFeatures(values.shape, featureAxis, plan.shape);
    const mask =
      givenMask === undefined
        ? undefined
        : inOrder(readWeights('mask', selectFeatures(givenMask, givenNames ?? names), given.shape, featureAxes));
    const out = destination(key, values, names);
    // Asking a small array for its buffer allocates one, which doubles the time of scaling a row of 8 features.
    const isNew = destination === this.outputs && !this.options.reuseOutput;
    const safe = (view: View): View => (!isNew && mayClobber(view, out) ? copyView(view) : view);
    return () => {
      rescale(plan.affine, { values: safe(values), featureAxes, mask: mask && safe(mask), out, inverse: this.inverse });
      return out.shape.length === 0 ? out.data[out.offset] : withFeatureNames(viewToNdarray(out), names);
    };
  }

  private featureAxisFor(key: string | undefined, plan: Plan): readonly number[] {
    const choice = featureAxisOf(this.options.featureAxis, key);
    if (choice === undefined || plan.shape.length === 0) return plan.featureAxis;
    const axes = listAxes(choice, plan.shape.length);
    if (axes.length === plan.shape.length) return axes;
    throw shapeError(
      `expected a featureAxis for each axis of the statistics, ${shapeText(plan.shape)}, got ${describe(choice)}`,
    );
  }
}

type Transform = (input: unknown, options?: TransformOptions) => unknown;

/** The `Scaler` that `fit` describes. `call` names it in errors; `options` have been checked. */
export function createScaler(call: string, stats: unknown, fit: Fitter, options: ScalerOptions): unknown {
  const plans = within(call, () => frozenPlans(stats, fit, options));

  function method(name: keyof Scaler): Transform {
    const rescaler = new Rescaler({ ...options }, name === 'revert');
    return (input, extras) =>
      within(`${call}.${name}`, () => {
        if (extras !== undefined) checkOptions(extras, { mask: anything, out: anything });
        const out = extras?.out === undefined ? undefined : givenOut(extras.out, input, rescaler.outputs);
        return rescaler.apply(plans, input, extras?.mask ?? undefined, out);
      });
  }
  return { transform: method('transform'), revert: method('revert') };
}
