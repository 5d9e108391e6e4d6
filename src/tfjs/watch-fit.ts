import { nextTurn, Turns } from '../../operators/plumbing/event-loop.js';
import { sharedRun, type RunOutput, type TrainingRun } from '../../operators/plumbing/shared-run.js';
import { aFunction, checkValue, isObject, setField, type Rule } from '../core/checks/index.js';
import type { LogEntry } from '../runs/log-entry.js';
import { evaluatedMetrics } from './evaluated-metrics.js';
import { progressOf } from './fit-progress.js';
import { evenIfHidden } from './hidden-tab.js';
import { checkWatchLayers, LayerWatcher, type WatchLayers } from './layer-watcher.js';

/** The `LogEntry` of a batch or an epoch of TF.js, which always has its `epoch`, `time`, `size` and `phase`. */
export interface FitEntry extends LogEntry {
  readonly epoch: number;
  readonly time: number;
  readonly size: number;
  readonly phase: 'batch' | 'epoch';
}

/** What `fromFit` and `fromFitDataset` take beside the options of TF.js. */
export interface FitOptions<Model> {
  /**
   * Gives `layers` to the first batch's entry, to one in `every` (20) after it, and to one whose loss has just blown up.
   * The weights come out bit for bit as they do unwatched.
   */
  readonly watchLayers?: WatchLayers;
  /**
   * Called after each epoch, and awaited before training goes on. The numbers and scalar tensors of the record that it
   * gives join that epoch's `metrics`. No tensor is disposed.
   */
  readonly evaluate?: (model: Model) => object | undefined | PromiseLike<object | undefined>;
}

/** TF.js gives numbers to a plain object of callbacks, and tensors that it still owns to a `tf.Callback`. */
type Logs = Record<string, number | { data(): Promise<ArrayLike<number>> }>;

interface FitArgs extends FitOptions<never> {
  readonly callbacks?: unknown;
  readonly yieldEvery?: unknown;
}

interface Stoppable {
  stopTraining: boolean;
}

/** Throws unless `model` has this method of a TF.js `LayersModel`, and `args` could be its options. */
export function checkFit(model: unknown, method: 'fit' | 'fitDataset', args: unknown): void {
  const aModel: Rule = {
    expected: `a TF.js LayersModel, with a method ${method}`,
    hasType: (value) => typeof Object(value)[method] === 'function',
  };
  checkValue('model', model, aModel);
  checkValue('args', args, { expected: `an object of options for model.${method}`, hasType: isObject });
  const { watchLayers, evaluate } = args as FitArgs;
  checkWatchLayers(watchLayers, model as object);
  if (evaluate !== undefined) checkValue('evaluate', evaluate, aFunction);
}

/** The shared run of `fit`, which gets `args` with one more callback. */
export function watchFit(
  model: Stoppable,
  args: FitArgs,
  fit: (args: never) => Promise<unknown>,
): TrainingRun<FitEntry> {
  return sharedRun(async (output) => {
    // A model refuses to train while a run that was told to stop is finishing its batch, as after a `switchMap`.
    const { runs } = progressOf(model);
    await Promise.allSettled([...runs].filter(([other]) => other.closed).map(([, end]) => end));
    if (output.closed) return;

    const layers = args.watchLayers ? new LayerWatcher(model, args.watchLayers) : undefined;
    // TF.js takes a list for objects or for instances by its first item, so the user's go first.
    const end = evenIfHidden(args.callbacks, (own) =>
      fit({ ...args, callbacks: [...own, watcher(model, args, output, layers)] } as never),
    ).finally(() => layers?.dispose());
    runs.set(output, end);
    await end.finally(() => runs.delete(output));
  });
}

/** Serves both as a plain object of callbacks, whose functions TF.js calls with no `this`, and as an instance. */
function watcher(
  model: Stoppable,
  { yieldEvery = 'auto', evaluate }: FitArgs,
  output: RunOutput<FitEntry>,
  layerWatcher: LayerWatcher | undefined,
): object {
  const turns = new Turns();
  const progress = progressOf(model);
  let step = -1;
  let epoch = 0;
  let epochSize = 0;

  async function emit(phase: 'batch' | 'epoch', size: number, logs: Logs): Promise<void> {
    const metrics: Record<string, number> = {};
    for (const [name, value] of Object.entries(logs)) {
      if (phase === 'batch' && (name === 'batch' || name === 'size')) continue;
      setField(metrics, name, typeof value === 'number' ? value : (await value.data())[0]);
    }
    const layers = layerWatcher && phase === 'batch' ? await layerWatcher.layersAt(step, metrics.loss) : undefined;
    if (evaluate && phase === 'epoch' && !output.closed) {
      Object.assign(metrics, await evaluatedMetrics(await evaluate(model as never), metrics));
    }
    const entry = { step: Math.max(step, 0), epoch, time: Date.now(), size, phase, metrics };
    progress.emit(phase, () => output.next(layers ? { ...entry, layers } : entry));
    if (yieldEvery === 'auto' && turns.isDue) await turns.give();
    // Set here and not at the unsubscription: `fit` clears the flag as it starts, and the model may be another run's.
    if (output.closed) model.stopTraining = true;
  }

  const ignore = (): void => undefined;
  return {
    setParams: ignore,
    setModel: ignore,
    onTrainBegin: ignore,
    onTrainEnd: ignore,
    onBatchBegin: () => progress.beginBatch(),
    // By default TF.js waits for an animation frame, which a hidden tab never gets.
    nextFrameFunc: nextTurn,
    onEpochBegin(index: number): void {
      epoch = index;
      epochSize = 0;
    },
    onBatchEnd(_: number, logs: Logs): Promise<void> {
      const size = logs.size as number;
      step++;
      epochSize += size;
      return emit('batch', size, logs);
    },
    onEpochEnd: (_: number, logs: Logs) => emit('epoch', epochSize, logs),
  };
}
