import { aFunction, aPositiveInteger, checkOptions, rangeError, typeError, withinKey } from '../core/checks/index.js';
import type { Weights } from '../core/engine/index.js';
import type { Absent } from '../core/tensor/index.js';
import { holdInput } from './held-input.js';
import { checkRuleForConstants, standardRules, type ScaledDtype, type StandardScalerOptions } from './options.js';
import { chooseSnapshots, expectMoments, frozenPlans, isUsable, withFeatures, type Plans } from './plan.js';
import { Rescaler } from './rescaler.js';
import { fitStandard } from './standard-scaler.js';

/** The options of `standardize` and `destandardize`. */
export interface StandardizeOptions<T, Keys extends string = string, Dtype = ScaledDtype> extends StandardScalerOptions<
  Keys,
  Dtype
> {
  /** Results are 0 where the mask is 0. */
  readonly mask?: (input: T) => Weights | Absent;
  /** How many inputs may wait for live statistics; by default 1024. One more is a `RangeError`. */
  readonly maxPending?: number;
}

type StandardizeSettings = StandardizeOptions<unknown>;

export function readStandardizeSettings(options: unknown, isLive: boolean): StandardizeSettings {
  checkOptions(options, { ...standardRules, mask: aFunction, maxPending: aPositiveInteger });
  const settings = { ...(options as StandardizeSettings) };
  checkRuleForConstants(settings);
  if (!isLive && settings.maxPending !== undefined) {
    throw typeError('expected maxPending only with an observable or a promise, got final statistics; leave it out');
  }
  return settings;
}

type NamesByKey = Map<string | undefined, readonly string[] | undefined>;

export const standardPlans = (stats: unknown, settings: StandardScalerOptions, names?: NamesByKey): Plans =>
  frozenPlans(stats, (snapshot, key) => withFeatures(fitStandard(snapshot, settings), names?.get(key)), settings);

/** One run of `standardize`: by the latest usable statistics, or final ones. It holds the inputs that come before any. */
export class LiveScaling {
  /** The inputs that came before the statistics, oldest first. */
  readonly pending: { readonly index: number; readonly scale: () => unknown }[] = [];
  private readonly rescaler: Rescaler;
  /** A model reads the results by position, so they keep the features of the first statistics that had names. */
  private readonly firstNames: NamesByKey = new Map();
  private stats: unknown;
  private lastOffer: unknown;

  constructor(
    private readonly settings: StandardizeSettings,
    inverse: boolean,
    /** Given for final statistics. Otherwise made on demand, as statistics may come far more often than inputs. */
    private plans?: Plans,
  ) {
    this.rescaler = new Rescaler(settings, inverse);
  }

  get hasStats(): boolean {
    return (this.stats ?? this.plans) !== undefined;
  }

  /** Statistics with no samples, as after a reset, leave the last ones in use. */
  offer(stats: unknown): void {
    if (stats === null || stats === undefined) return;
    this.lastOffer = stats;
    const chosen = chooseSnapshots(stats, this.settings.keys);
    if (!isUsable(chosen)) return;
    for (const [key, snapshot] of chosen) {
      const { featureNames } = withinKey(key, () => expectMoments(snapshot));
      if (this.firstNames.get(key) === undefined) this.firstNames.set(key, featureNames?.slice());
    }
    this.stats = stats;
    this.plans = undefined;
  }

  /** Throws if the statistics have ended with none that can be used, and says what the last ones lacked. */
  endOffers(): void {
    if (this.hasStats) return;
    if (this.lastOffer === undefined)
      throw rangeError('expected statistics, got none; check that their source has data');
    standardPlans(this.lastOffer, this.settings);
  }

  /** The scaled input, or `undefined` if it has to wait. */
  next(input: unknown, index: number): unknown {
    if (input === null || input === undefined) return undefined;
    const { mask: maskOf, maxPending = 1024 } = this.settings;
    const mask = maskOf?.(input) ?? undefined;
    if (this.hasStats && this.pending.length === 0) return this.scale(input, mask);

    if (this.pending.length >= maxPending) {
      throw rangeError(
        `expected statistics within ${maxPending} inputs (maxPending), got none with samples; ` +
          'await the statistics first, or raise maxPending',
      );
    }
    const [heldInput, heldMask] = [holdInput(input), holdInput(mask)];
    this.pending.push({ index, scale: () => this.scale(heldInput(), heldMask()) });
    return undefined;
  }

  private scale(input: unknown, mask: unknown): unknown {
    this.plans ??= standardPlans(this.stats, this.settings, this.firstNames);
    return this.rescaler.apply(this.plans, input, mask);
  }
}
