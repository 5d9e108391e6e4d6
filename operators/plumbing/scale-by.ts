import { defer, from, Observable, takeUntil, tap, type OperatorFunction } from 'rxjs';
import { within } from '../../src/core/checks/index.js';
import { LiveScaling, readStandardizeSettings, standardPlans } from '../../src/scaling/index.js';
import type { Absent } from '../../src/core/tensor/index.js';
import { isLive } from './is-live.js';
import { inputPlace, mapInputs } from './map-inputs.js';

/** Statistics that are final, or an observable or a promise of them. */
export type StatsSource<S> = S | Observable<S | Absent> | PromiseLike<S>;

/** The operator behind `standardize` and `destandardize`. */
export function scaleBy(
  call: 'standardize' | 'destandardize',
  stats: unknown,
  options: unknown,
): OperatorFunction<unknown, unknown> {
  const settings = within(call, () => readStandardizeSettings(options, isLive(stats)));
  const stats$ = isLive(stats) && from(stats);
  const plans = stats$ ? undefined : within(call, () => standardPlans(stats, settings));
  return (source) =>
    defer(() => {
      const scaling = new LiveScaling(settings, call === 'destandardize', plans);
      const scaled$ = mapInputs(call, source, () => (input, index) => scaling.next(input, index));
      return stats$ ? followStats(call, scaled$, stats$, scaling) : scaled$;
    });
}

/** Hands `scaling` the statistics, and emits the inputs that had to wait for them before the rest of `scaled$`. */
function followStats(
  call: string,
  scaled$: Observable<unknown>,
  stats$: Observable<unknown>,
  scaling: LiveScaling,
): Observable<unknown> {
  return new Observable((subscriber) => {
    let sourceHasEnded = false;
    let isReleasing = false;

    function release(): void {
      // A subscriber may answer a result with new statistics or inputs; the loop that is running takes those too.
      if (isReleasing) return;
      isReleasing = true;
      while (scaling.hasStats && scaling.pending.length > 0 && !subscriber.closed) {
        const { index, scale } = scaling.pending.shift()!;
        subscriber.next(within(inputPlace(call, index), scale));
      }
      isReleasing = false;
      if (sourceHasEnded && scaling.pending.length === 0) subscriber.complete();
    }

    function takeStats(stats: unknown): void {
      within(`${call}: statistics`, () => scaling.offer(stats));
      release();
    }

    function endSource(): void {
      sourceHasEnded = true;
      release();
    }

    // `takeUntil` stops even a synchronous source, which has handed out no subscription yet.
    const ended$ = new Observable<void>((ended) => subscriber.add(() => ended.next()));
    const error = (cause: unknown): void => subscriber.error(cause);
    const endStats = (): void => within(`${call}: the statistics ended`, () => scaling.endOffers());
    stats$.pipe(tap({ next: takeStats, complete: endStats }), takeUntil(ended$)).subscribe({ error });
    scaled$
      .pipe(takeUntil(ended$))
      .subscribe({ next: (scaled) => subscriber.next(scaled), error, complete: endSource });
  });
}
