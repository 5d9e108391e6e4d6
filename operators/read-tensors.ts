import { catchError, concatAll, defer, from, map, noop, of, throwError, type Observable } from 'rxjs';
import { aBoolean, checkOptions, locate, within, type Rules } from '../src/core/checks/index.js';
import { readAll, type TensorsRead } from '../src/training/index.js';
import { inputPlace } from './plumbing/map-inputs.js';

/** The options of {@link readTensors}. */
export interface ReadTensorsOptions {
  /** Disposes each tensor once it is read, or has failed to be. A `tf.Variable` is spared. Default false. */
  readonly dispose?: boolean;
}

/**
 * Copies tensors into numbers (rank 0) and ndarrays, so that they outlive `dispose()` and `tf.tidy()`. It also reads
 * those in records and lists, at any depth, and passes other fields through.
 *
 * Each read starts when its input arrives. Tensors in main memory are emitted at once. Those on a GPU are fetched
 * without blocking, and emitted in the order they came; an error or completion waits for the reads before it.
 *
 * @example
 * ```ts
 * import * as tf from '@tensorflow/tfjs';
 * import { fromLoop, readTensors } from 'rxjs-metrics';
 *
 * fromLoop([2, 3], (x) => tf.tidy(() => ({ loss: tf.scalar(x).square() })))
 *   .pipe(readTensors({ dispose: true }))
 *   .subscribe(({ loss }) => console.log(loss, tf.memory().numTensors)); // → 4 0, 9 0
 * ```
 */
export function readTensors(
  options: ReadTensorsOptions = {},
): <T>(source: Observable<T>) => Observable<TensorsRead<T>> {
  within('readTensors', () => checkOptions(options, { dispose: aBoolean } satisfies Rules<ReadTensorsOptions>));
  const { dispose = false } = options;

  return <T>(source: Observable<T>) =>
    defer(() => {
      let waiting = 0;

      function startReading(input: T, index: number): Observable<unknown> {
        const place = inputPlace('readTensors', index);
        const { output, done } = within(place, () => readAll(input, dispose));
        // Behind a wait, all must wait: `concatAll` recurses through a queue of synchronous results.
        if (!done && waiting === 0) return of(output.value);
        waiting++;
        const ready = Promise.resolve(done);
        ready.catch(noop); // A failure is reported at its turn.
        return from(ready).pipe(
          catchError((error) => throwError(() => locate(error, place))),
          map(() => {
            waiting--;
            return output.value;
          }),
        );
      }

      return source.pipe(
        map(startReading),
        catchError((error) => of(throwError(() => error))),
        concatAll(),
      ) as Observable<TensorsRead<T>>;
    });
}
