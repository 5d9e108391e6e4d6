import { defer, map, Observable, takeUntil, tap, type MonoTypeOperatorFunction, type OperatorFunction } from 'rxjs';
import {
  aBoolean,
  aName,
  aNonNegativeNumber,
  aPositiveInteger,
  checkOptions,
  describe,
  listNames,
  oneOf,
  typeError,
  within,
  type Rules,
} from '../src/core/checks/index.js';
import { aSelect, type NameIn } from '../src/core/engine/index.js';
import { Patience, type StoppingRule, type StoppingState } from '../src/training/index.js';
import { mapNumbers, type ScalarInput } from './plumbing/map-numbers.js';
import { ReachedRuns } from './plumbing/shared-run.js';
import { modeOf, refuseSelectedScores, refusingScores } from './plumbing/stopping-mode.js';

/** The options of {@link earlyStopping}. */
export interface StoppingOptions<T = ScalarInput> extends StoppingRule {
  /** What to watch: the name of a metric or a field, or a function. An input that lacks it uses no patience. */
  readonly select?: NameIn<T> | ((input: T) => ScalarInput);
  /** The one phase of log entries to judge, such as `'batch'`. By default batches are passed over. */
  readonly phase?: string;
  /** With `false` it only unsubscribes, so the run goes on for its other subscribers. Default true. */
  readonly stopRun?: boolean;
}

const CALL = 'earlyStopping';

const stoppingRules = (): Rules<StoppingOptions> => ({
  patience: aPositiveInteger,
  minDelta: aNonNegativeNumber,
  mode: oneOf('min', 'max'),
  select: aSelect,
  phase: aName,
  stopRun: aBoolean,
});

/**
 * Emits the best value so far for each value. After `patience` values in a row bring no improvement it completes, and
 * stops its run of `fromLoop` or `fromFit` for every subscriber. Its run is the one that its own subscription reaches
 * synchronously. If there is none, as behind a `Subject`, it only unsubscribes.
 *
 * NaN never improves, and neither does the worst infinity. A value equal to the best is no improvement.
 *
 * @throws `TypeError` that asks for `mode` if `select` is a name that does not tell which way is better. The stream
 * fails in the same way if `select` is a function that turns out to read a score, or if a statistic before it selects
 * one by name. It fails at once if it reaches several runs.
 *
 * @example
 * ```ts
 * import { of } from 'rxjs';
 * import { earlyStopping } from 'rxjs-metrics';
 *
 * of(5, 3, 4, 4, 1)
 *   .pipe(earlyStopping({ patience: 2 }))
 *   .subscribe(({ best, stopped }) => console.log(best, stopped)); // → 5 false, 3 false, 3 false, 3 true
 * ```
 */
export function earlyStopping<T>(
  options: StoppingOptions<T> & Required<Pick<StoppingOptions<T>, 'select'>>,
): OperatorFunction<T, StoppingState>;
export function earlyStopping(options: StoppingOptions): OperatorFunction<ScalarInput, StoppingState>;
export function earlyStopping<T>(options: StoppingOptions<T>): OperatorFunction<T, StoppingState> {
  const { select, phase, stopRun = true, ...rule } = within(CALL, () => readOptions(options));
  return (source) =>
    defer(() => {
      const runs = new ReachedRuns();
      const patience = new Patience(rule);
      const inputs$ = select === undefined ? source : source.pipe(onlyPhase(phase, runs));
      const watched = typeof select === 'function' && rule.mode === undefined ? refusingScores(select) : select;
      const states$ = mapNumbers(CALL, inputs$, watched, () => (value, index, input) => {
        if (rule.mode === undefined) refuseSelectedScores(runs.selected);
        return patience.add(value, index, input);
      });
      return untilStopped(states$, runs, stopRun);
    });
}

function readOptions<T>(options: StoppingOptions<T>): StoppingOptions<T> {
  checkOptions(options, stoppingRules(), ['patience']);
  const { select, phase, mode } = options;
  if (phase !== undefined && select === undefined) {
    throw typeError("expected select beside phase, got phase alone; name the metric, as select: 'loss'");
  }
  return typeof select === 'string' ? { ...options, mode: mode ?? modeOf(select) } : options;
}

/** Blanks the entries of other phases, so that indexes still count every input. Fails at the end if none was left. */
function onlyPhase<T>(wanted: string | undefined, runs: ReachedRuns): MonoTypeOperatorFunction<T> {
  const passedOver = new Set<string | undefined>();
  let hasJudged = false;

  function keep(input: T): T {
    if (input === null || input === undefined) return input;
    const { phase, metrics } = input as { phase?: string; metrics?: unknown };
    const isJudged = wanted === undefined ? phase !== 'batch' || metrics === undefined : phase === wanted;
    if (isJudged) hasJudged = true;
    else passedOver.add(phase);
    return isJudged ? input : (undefined as T);
  }

  function checkAnyJudged(): void {
    if (hasJudged || passedOver.size === 0 || runs.anyStopped) return;
    if (wanted === undefined) {
      throw typeError(`${CALL}: expected the entries of epochs, got only batches; to judge those, give phase: 'batch'`);
    }
    const phases = [...passedOver].filter((phase) => phase !== undefined);
    const got = phases.length > 0 ? `only ${listNames(phases)}` : 'inputs that have none; leave phase out';
    throw typeError(`${CALL}: expected entries of phase ${describe(wanted)}, got ${got}`);
  }

  return (source) => source.pipe(map(keep), tap({ complete: checkAnyJudged }));
}

/** Ends with the state that has `stopped`, and with `stopRun` ends the run there too. */
function untilStopped(
  states$: Observable<StoppingState>,
  runs: ReachedRuns,
  stopRun: boolean,
): Observable<StoppingState> {
  return new Observable((subscriber) => {
    function emit(state: StoppingState): void {
      // Found first, as the subscriber may leave at this state.
      const run = state.stopped && stopRun ? runs.current[0] : undefined;
      runs.isPaused = true;
      subscriber.next(state);
      run?.stop();
      if (state.stopped) subscriber.complete();
      runs.isPaused = false;
    }

    const observer = {
      next: emit,
      error: (error: unknown) => subscriber.error(error),
      complete: () => subscriber.complete(),
    };
    // `takeUntil` stops even a synchronous source, which has handed out no subscription yet.
    const ended$ = new Observable<void>((ended) => subscriber.add(() => ended.next()));
    runs.watch(() => states$.pipe(takeUntil(ended$)).subscribe(observer));
    if (stopRun && runs.current.length > 1) {
      throw typeError(
        `${CALL}: expected one run to stop, got ${runs.current.length}; ` +
          'give stopRun: false, and call stop() on those that should end',
      );
    }
  });
}
