import { anything, checkOptions, within } from '../core/checks/index.js';
import type { SnapshotBase } from '../core/engine/index.js';
import { givenOut } from './given-out.js';
import type { ScalerOptions } from './options.js';
import { frozenPlans, type Fit } from './plan.js';
import { Rescaler } from './rescaler.js';
import type { TransformOptions } from './types.js';

type Transform = (input: unknown, options?: TransformOptions) => unknown;

/** A `Scaler` before its types are known. */
export interface UntypedScaler {
  readonly transform: Transform;
  readonly revert: Transform;
}

/** The scaler that `fit` describes. `call` names it in errors; `options` have been checked. */
export function createScaler(
  call: string,
  stats: unknown,
  fit: (snapshot: SnapshotBase) => Fit,
  options: ScalerOptions,
): UntypedScaler {
  const plans = within(call, () => frozenPlans(stats, fit, options));

  function method(name: keyof UntypedScaler): Transform {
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
