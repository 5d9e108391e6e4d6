import { from, map, Observable, takeUntil, type OperatorFunction } from 'rxjs';
import { rangeError, within } from '../src/checks/index.js';
import { LiveScaling, readStandardizeSettings, Rescaler, standardPlans } from '../src/scaling/index.js';
import { inputPlace, mapInputs } from './map-inputs.js';

/** Statistics that are final, or an observable or a promise of them. */
export type StatsSource<S> = S | Observable<S> | PromiseLike<S>;

const isLive = (stats: unknown): stats is Observable<unknown> | PromiseLike<unknown> =>
  typeof (stats as Observable<unknown>)?.subscribe === 'function' ||
  typeof (stats as PromiseLike<unknown>)?.then === 'function';

/** The operator behind `standardize` and `destandardize`. */
export function scaleBy(
  call: 'standardize' | 'destandardize',
  stats: unknown,
  options: unknown,
): OperatorFunction<unknown, unknown> {
  const settings = within(call, () => readStandardizeSettings(options));
  const inverse = call === 'destandardize';
  if (isLive(stats)) return (source) => scaleLive(call, source, from(stats), () => new LiveScaling(settings, inverse));

  const plans = within(call, () => standardPlans(stats, settings));
  return (source) =>
    mapInputs(call, source, () => {
      const rescaler = new Rescaler(settings, inverse);
      return (input) =>
        input === null || input === undefined
          ? undefined
          : rescaler.apply(plans, input, settings.mask?.(input) ?? undefined);
    });
}

function scaleLive(
  call: string,
  source: Observable<unknown>,
  stats$: Observable<unknown>,
  start: () => LiveScaling,
): Observable<unknown> {
  return new Observable((subscriber) => {
    const scaling = start();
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

    function endStats(): void {
      if (scaling.hasStats) return;
      const message =
        'expected statistics with samples, got a stream that ended with none; check that its source has data';
      subscriber.error(rangeError(`${call}: ${message}`));
    }

    function endSource(): void {
      sourceHasEnded = true;
      release();
    }

    // `takeUntil` stops even a synchronous source, which has handed out no subscription yet.
    const ended$ = new Observable<void>((ended) => subscriber.add(() => ended.next()));
    const error = (cause: unknown): void => subscriber.error(cause);
    stats$.pipe(map(takeStats), takeUntil(ended$)).subscribe({ error, complete: endStats });
    mapInputs(call, source, () => (input, index) => scaling.next(input, index))
      .pipe(takeUntil(ended$))
      .subscribe({ next: (scaled) => subscriber.next(scaled), error, complete: endSource });
  });
}
