import {
  concatMap,
  defer,
  filter,
  from,
  merge,
  Subject,
  takeUntil,
  tap,
  type Observable,
  type OperatorFunction,
} from 'rxjs';
import { within } from '../../src/core/checks/index.js';
import {
  LiveScaling,
  readStandardizeSettings,
  standardPlans,
  type Scalable,
  type Scaled,
  type ScaledDtype,
  type ScaledKeys,
  type StandardizeOptions,
} from '../../src/scaling/index.js';
import type { StatsLike } from '../../src/statistics/index.js';
import type { Absent, Value } from '../../src/core/tensor/index.js';
import { isLive } from './is-live.js';
import { inputPlace, mapInputs } from './map-inputs.js';

/** Statistics that are final, or an observable or a promise of them. */
type StatsSource<S> = S | Observable<S | Absent> | PromiseLike<S>;

/** The signatures of `standardize` and `destandardize`. With a `mask`, the type of the input is the one that it takes. */
export interface ScalingOperator {
  <S extends StatsLike<S>, const Keys extends string = never, Dtype extends ScaledDtype | undefined = undefined>(
    stats: StatsSource<S>,
    options?: StandardizeOptions<never, Keys, Dtype> & { readonly mask?: undefined },
  ): <T extends Scalable<ScaledKeys<S, Keys>> | Absent>(
    source: Observable<T>,
  ) => Observable<Scaled<T, ScaledKeys<S, Keys>, Dtype>>;
  <
    T extends Value | object | Absent,
    S extends StatsLike<S>,
    const Keys extends string = never,
    Dtype extends ScaledDtype | undefined = undefined,
  >(
    stats: StatsSource<S>,
    options: StandardizeOptions<T, Keys, Dtype>,
  ): OperatorFunction<T, Scaled<T, ScaledKeys<S, Keys>, Dtype>>;
}

/** The operator behind `standardize` and `destandardize`. */
export function scaleBy(call: string, stats: unknown, options: unknown): OperatorFunction<unknown, never> {
  const settings = within(call, () => readStandardizeSettings(options, isLive(stats)));
  const stats$ = isLive(stats) && from(stats);
  const plans = stats$ ? undefined : within(call, () => standardPlans(stats, settings));
  return (source) =>
    defer(() => {
      const scaling = new LiveScaling(settings, call === 'destandardize', plans);
      const scaled$ = mapInputs(call, source, () => (input, index) => scaling.next(input, index));
      return stats$ ? followStats(call, scaled$, stats$, scaling) : scaled$;
    }) as Observable<never>;
}

/** Hands `scaling` the statistics, and emits the inputs that had to wait for them before the rest of `scaled$`. */
function followStats(
  call: string,
  scaled$: Observable<unknown>,
  stats$: Observable<unknown>,
  scaling: LiveScaling,
): Observable<unknown> {
  const done$ = new Subject<void>();
  let sourceHasEnded = false;

  function endIfDone(): void {
    if (sourceHasEnded && scaling.pending.length === 0) done$.next();
  }

  function* release(): Generator<unknown> {
    while (scaling.pending.length > 0) {
      const { index, scale } = scaling.pending.shift()!;
      yield within(inputPlace(call, index), scale);
    }
    endIfDone();
  }

  function endSource(): void {
    sourceHasEnded = true;
    endIfDone();
  }

  const released$ = stats$.pipe(
    tap({
      next: (stats) => within(`${call}: statistics`, () => scaling.offer(stats)),
      complete: () => within(`${call}: the statistics ended`, () => scaling.endOffers()),
    }),
    filter(() => scaling.hasStats && scaling.pending.length > 0),
    concatMap(release),
  );
  return merge(released$, scaled$.pipe(tap({ complete: endSource }))).pipe(takeUntil(done$));
}
