import { isObservable, Observable, of, defer, switchMap, type Subscriber } from 'rxjs';
import {
  aBoolean,
  aFunction,
  aListOfNames,
  aPositiveInteger,
  checkOptions,
  checkValue,
  locate,
  within,
  type Rules,
} from '../src/core/checks/index.js';
import type { Float64NdArray, Value } from '../src/core/tensor/index.js';
import {
  batchDtypes,
  checkDtypeKeys,
  checkKeys,
  cutIntoBatches,
  EvaluationTotal,
  readAll,
  readDataSet,
  type Batch,
  type BatchDtypes,
  type DataSet,
  type TensorsRead,
} from '../src/training/index.js';
import { nextTurn } from './plumbing/event-loop.js';
import { runLoop } from './from-loop.js';
import type { ScalarInput } from './plumbing/map-numbers.js';

/** What the `evaluate` function of {@link evaluateBatches} gives for one batch. */
export interface BatchResult {
  /** The mean loss of the batch's rows. */
  readonly loss: NonNullable<ScalarInput>;
  /** The gradients of that mean: a tensor, or a record or list of them. Every batch must give the same ones. */
  readonly gradients?: Value | object;
  /** For each key that was asked for, each row's gradient of that row's own loss, shaped as that key's batch. */
  readonly inputGradients?: object;
}

/** The options of {@link evaluateBatches}. */
export interface EvaluateOptions<
  Key extends string = string,
  Dtype extends BatchDtypes | undefined = BatchDtypes | undefined,
> {
  /** The most rows in a batch. By default all are one batch. */
  readonly batchSize?: number;
  /** The keys of the data for which `evaluate` also gives `inputGradients`. */
  readonly inputGradients?: readonly Key[];
  /** The element type of the batches, as in `batches`. */
  readonly dtype?: Dtype;
  /** Disposes the tensors that `evaluate` gives, once they are read. Default false. */
  readonly dispose?: boolean;
}

type AsFloat64<Read> = Read extends { readonly stride: number[] }
  ? Float64NdArray
  : { [Key in keyof Read]: AsFloat64<Read[Key]> };

/** The running result of {@link evaluateBatches}. */
export interface Evaluation<Result = BatchResult, Key extends string = never> {
  /** The rows evaluated so far. */
  readonly count: number;
  /** The rows in the data set; the last result has `count === total`. */
  readonly total: number;
  /** The mean loss of the rows so far. */
  readonly loss: number;
  /** Their mean gradients, laid out as `evaluate` gave them. */
  readonly gradients: 'gradients' extends keyof Result ? AsFloat64<TensorsRead<Result['gradients']>> : undefined;
  /** The input gradients of the rows so far, joined on axis 0 and not scaled. */
  readonly inputGradients: [Key] extends [never] ? undefined : Record<Key, Float64NdArray>;
}

type Evaluate = (batch: never, request: { readonly inputGradients: readonly string[] }) => unknown;

const CALL = 'evaluateBatches';

const evaluateRules = (): Rules<EvaluateOptions> => ({
  batchSize: aPositiveInteger,
  inputGradients: { expected: 'a list of keys', hasType: aListOfNames.hasType },
  dtype: batchDtypes,
  dispose: aBoolean,
});

/**
 * Evaluates a model over a data set a batch at a time, and emits the running result after each. `loss` and `gradients`
 * are the batch means weighted by rows, so the last result does not depend on `batchSize`, while memory does.
 *
 * Each subscription makes its own pass, starting on a later tick. If `data` is an observable, new data abandons the
 * pass and starts another; calls of `evaluate` never overlap. Batches are views, as those of `batches` are, so leave
 * the data unchanged during a pass. Data with no rows emits nothing.
 *
 * For `inputGradients`, differentiate the batch's sum and not its mean. They are joined on axis 0, at 8 bytes an
 * element; otherwise a pass holds one batch and a few copies of the gradients.
 *
 * @throws `TypeError` if `inputGradients` or `dtype` names a key that the data lacks; for an observable of data, that
 * goes to the error channel.
 *
 * @example
 * ```ts
 * import { evaluateBatches } from 'rxjs-metrics';
 * import { mean } from 'rxjs-metrics/tensor';
 *
 * evaluateBatches([1, 2, 6], (batch) => ({ loss: mean(batch) }), { batchSize: 2 }).subscribe(({ count, total, loss }) =>
 *   console.log(count, total, loss),
 * );
 * // → 2 3 1.5
 * // → 3 3 3
 * ```
 */
export function evaluateBatches<
  Data extends DataSet<Data>,
  Result extends BatchResult,
  const Key extends keyof Data & string = never,
  const Dtype extends BatchDtypes | undefined = undefined,
>(
  data: Observable<Data> | Data,
  evaluate: (
    batch: Batch<Data, Dtype>,
    request: { readonly inputGradients: readonly string[] },
  ) => Result | PromiseLike<Result>,
  options?: EvaluateOptions<Key, Dtype>,
): Observable<Evaluation<Result, Key>>;
export function evaluateBatches(data: unknown, evaluate: Evaluate, options: EvaluateOptions = {}): Observable<unknown> {
  within(CALL, () => {
    checkValue('evaluate', evaluate, aFunction);
    checkOptions(options, evaluateRules());
    if (!isObservable(data)) checkNamedKeys(options, data);
  });
  const settings = { ...options, inputGradients: Object.freeze([...(options.inputGradients ?? [])]) };

  return defer(() => {
    let lastPass = Promise.resolve();
    const passOver = (current: unknown): Observable<object> =>
      new Observable((subscriber) => {
        const run = within(CALL, () => preparePass(current, evaluate, settings));
        lastPass = lastPass
          .then(nextTurn)
          .then(() => (subscriber.closed ? undefined : run(subscriber)))
          .then(
            () => subscriber.complete(),
            (error: unknown) => subscriber.error(error),
          );
      });
    return (isObservable(data) ? data : of(data)).pipe(switchMap(passOver));
  });
}

function checkNamedKeys({ dtype, inputGradients = [] }: EvaluateOptions, data: unknown): void {
  checkDtypeKeys(dtype, data);
  checkKeys('inputGradients', inputGradients, data);
}

function preparePass(
  data: unknown,
  evaluate: Evaluate,
  options: EvaluateOptions,
): (subscriber: Subscriber<object>) => Promise<void> {
  checkNamedKeys(options, data);
  const dataSet = readDataSet(data);
  const { batchSize = Math.max(dataSet.rowCount, 1), inputGradients = [], dtype, dispose = false } = options;
  const batches = cutIntoBatches(CALL, dataSet, { batchSize, dtype });
  const total = new EvaluationTotal(dataSet, inputGradients);

  async function step(batch: unknown, index: number): Promise<object> {
    const result = await evaluate(batch as never, { inputGradients });
    try {
      const { output, done } = readAll(result, dispose);
      await done;
      return total.add(output.value, Math.min(batchSize, dataSet.rowCount - index * batchSize));
    } catch (error) {
      throw locate(error, `${CALL}: batch ${index}`);
    }
  }

  return (subscriber) => runLoop(batches, step, subscriber);
}
